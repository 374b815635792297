// The class panel's pictures for the scanner, dropped files, and sharing. Loaded only there.
import { send } from "./engine.js";
import { within } from "./patience.js";

const LONGEST_SIDE_PX = 1280, PAUSE_MS = 100, FIRST_PICTURE_S = 15;
// Just past what the engine reads, so that it refuses a video without it filling the memory.
const MOST_FILE_BYTES = 500_001;
const panel = document.querySelector("[data-panel=class]");
const tell = (type, fields, buffer) => send({ panel: "class", type, ...fields }, buffer);

export const firstPicture = (video) =>
  within(FIRST_PICTURE_S, new Promise((resolve) => (video.readyState > 1 ? resolve() : (video.onloadeddata = () => resolve()))));

/** One picture at a time, until the camera is off or out of view, or the engine has died. */
export async function scan(video) {
  const stream = video.srcObject;
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  while (video.srcObject === stream && stream?.active && video.offsetParent && video.videoWidth) {
    const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(scale * side));
    Object.assign(pen.canvas, { width, height });
    pen.drawImage(video, 0, 0, width, height);
    const { buffer } = pen.getImageData(0, 0, width, height).data;
    if (!(await tell("ScanFrame", { picture: [0, width, height, width, height] }, buffer))) return;
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
}

async function offer(files) {
  for (const file of files) {
    const bytes = await file.slice(0, MOST_FILE_BYTES).arrayBuffer().catch(() => new ArrayBuffer(0));
    tell("FilePicked", { control: "results-file", name: file.name }, bytes);
  }
}

/** Before the page's own listeners, which would take it to Measure. */
function take(event, { files }, text = "") {
  if (panel.hidden || (event.type === "paste" && event.target.matches?.("input, textarea"))) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.remove("dropping");
  if (text) tell("TextPasted", { text: text.slice(0, MOST_FILE_BYTES) });
  else offer([...files]);
}
addEventListener("drop", (event) => event.dataTransfer.files.length && take(event, event.dataTransfer), true);
addEventListener("paste", (event) => take(event, event.clipboardData, event.clipboardData.getData("text/plain")), true);

panel.addEventListener("click", async ({ target }) => {
  const sharing = target.closest(".sharing");
  if (target.closest(".qr")) sharing.classList.toggle("enlarged");
  if (!target.matches("[data-share]")) return;
  const field = sharing.querySelector("input");
  field.select();
  if (target.dataset.share === "send") return navigator.share({ url: field.value }).catch(() => {});
  const isCopied = await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).then(() => true, () => document.execCommand("copy"));
  target.setAttribute("aria-pressed", isCopied);
  setTimeout(() => target.removeAttribute("aria-pressed"), 2000);
});
addEventListener("keydown", ({ key }) => key === "Escape" && panel.querySelector(".enlarged")?.classList.remove("enlarged"));
for (const button of panel.querySelectorAll("[data-share=send]")) button.hidden = !navigator.share;
