// The script of a page written by `motefx ... -o page.html`.
import "./element.js";
import { fromBase64 } from "./modules.js";

const element = document.querySelector("mote-scene")!;
element.addEventListener("error", (event) => document.body.append(event.message));
void element.set({ src: fromBase64(document.getElementById("scene")!.textContent) });
