// For a page that no feed keeps up to date: fetches it again when the tab wakes.
import { onWake } from "./live.js";
import { refresh } from "./morph.js";

onWake(() => refresh());
