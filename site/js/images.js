// Pixels from what the engine has drawn as SVG.
import { paintPicture } from "./drawing.js";
import { saveFile } from "./canvas.js";

const PHOTO_QUALITY = 0.8;

async function imageOf(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode();
  return image;
}

function canvasOf(width, height, ...layers) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  for (const layer of layers) {
    canvas.getContext("2d").drawImage(layer, 0, 0, width, height);
    if (layer.src) URL.revokeObjectURL(layer.src);
  }
  return canvas;
}

export async function savePng({ name, svg, width }) {
  const image = await imageOf(svg);
  canvasOf(width, Math.round((width * image.height) / image.width), image).toBlob((png) => saveFile(name, png));
}

/** A frame with the trail on it, as a JPEG. */
export async function takePhoto({ key, picture, svg, width, height }, emit) {
  const frame = document.createElement("canvas");
  paintPicture(frame, picture);
  const address = canvasOf(width, height, frame, await imageOf(svg)).toDataURL("image/jpeg", PHOTO_QUALITY);
  emit("PhotoTaken", { key, jpeg_base64: address.split(",")[1] });
}
