// The kitchen's sound, which is one setting for the line and its side pages.
import { chime } from "./sound.js";
import { announce, t } from "./text.js";

const SETTING = "upnext.kitchen.sound";

export const soundWanted = () => localStorage.getItem(SETTING) !== "off";
export const wantSound = (wanted) => localStorage.setItem(SETTING, wanted ? "on" : "off");
export const ring = (tune) => soundWanted() && chime(tune);

export function tellOfNewOrder() {
  announce(t("kitchen.new_order"));
  ring("order");
}
