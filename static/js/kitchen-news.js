// Chimes for new orders while staff are on a side page.
import { tellOfNewOrder } from "./kitchen-sound.js";
import { unlockSound } from "./sound.js";

let known;

document.getElementById("news").addEventListener("upnext:frame", ({ detail }) => {
  const { dataset } = document.createRange().createContextualFragment(detail).querySelector("#counts");
  const latest = { lastTicket: Number(dataset.lastTicket), unpaid: Number(dataset.unpaid) };
  if (known && (latest.lastTicket > known.lastTicket || latest.unpaid > known.unpaid)) tellOfNewOrder();
  known = latest;
});

// Some browsers count the tap that led here.
unlockSound();
