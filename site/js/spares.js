// Frame buffers come back from the engine to be filled again. The garbage collector would let a hundred pile up.

const MOST_SPARES = 10;
const spares = [];

export function keepSpare(buffer) {
  if (spares.push(buffer) > MOST_SPARES) spares.shift();
}

export function spareBuffer(byteLength) {
  const spare = spares.pop();
  return spare?.byteLength === byteLength ? spare : new ArrayBuffer(byteLength);
}
