// Pictures on their way to the engine, each with its true time.
import { send } from "./engine.js";
import { pixelReader } from "./pixels.js";
import { keepSpare } from "./spares.js";

/** Reads a source's pictures at one size. Each reading can be sent to the Measure panel, or be dropped. */
export function frameReader(size, fullWidth, fullHeight) {
  const read = pixelReader(size);
  return async (type, picture) => {
    const { buffer } = await read(picture);
    const layout = [picture.seconds, size.width, size.height, fullWidth, fullHeight];
    return {
      send: (fields) => send({ panel: "measure", ...fields, type, picture: layout }, buffer, true),
      drop: () => keepSpare(buffer),
    };
  };
}
