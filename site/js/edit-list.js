// The edit list of an MP4 or QuickTime track. Mediabunny heeds only where its first edit starts.

const EMPTY = -1;
const NORMAL_RATE = 0x10000;

/** The spans that a player shows, in its order, as `{ from, to }` in seconds on Mediabunny's clock. */
export async function editedSpans(file, track) {
  const movie = await boxAt(file, "moov");
  const movieTicksPerSecond = await numberAfterDates(await boxAt(movie, "mvhd"));
  for await (const trak of boxesNamed(movie, "trak")) {
    if ((await numberAfterDates(await boxAt(trak, "tkhd"))) !== track.id) continue;
    const list = await boxAt(trak, "edts", "elst");
    const edits = list ? readEdits(new DataView(await list.arrayBuffer())) : [];
    const shown = edits.filter(({ start }) => start !== EMPTY);
    if (shown.some(({ rate }) => rate !== NORMAL_RATE)) break;
    const delay = edits.slice(0, edits.indexOf(shown[0])).reduce((sum, { length }) => sum + length, 0);
    return shown.map(({ start, length }) => {
      const from = delay / movieTicksPerSecond + (start - shown[0].start) / track.timeResolution;
      return { from, to: length ? from + length / movieTicksPerSecond : Infinity }; // A fragmented file states none.
    });
  }
  return [];
}

function readEdits(view) {
  const isWide = view.getUint8(0) === 1;
  return Array.from({ length: Math.min(view.getUint32(4), view.byteLength) }, (_, index) => {
    const at = 8 + index * (isWide ? 20 : 12);
    return isWide
      ? { length: Number(view.getBigUint64(at)), start: Number(view.getBigInt64(at + 8)), rate: view.getInt32(at + 16) }
      : { length: view.getUint32(at), start: view.getInt32(at + 4), rate: view.getInt32(at + 8) };
  });
}

/** A movie's header has its time scale there, and a track's its number. */
async function numberAfterDates(header) {
  const view = new DataView(await header.arrayBuffer());
  return view.getUint32(view.getUint8(0) === 1 ? 20 : 12);
}

async function boxAt(blob, ...path) {
  for (const name of path) blob &&= (await boxesNamed(blob, name).next()).value;
  return blob;
}

async function* boxesNamed(blob, name) {
  for (let at = 0; at + 8 <= blob.size; ) {
    const header = new DataView(await blob.slice(at, at + 16).arrayBuffer());
    const isWide = header.getUint32(0) === 1;
    const size = isWide ? Number(header.getBigUint64(8)) : header.getUint32(0) || blob.size - at;
    if (size < 8) return;
    if (new TextDecoder().decode(header.buffer.slice(4, 8)) === name) yield blob.slice(at + (isWide ? 16 : 8), at + size);
    at += size;
  }
}
