// The notebook's store on this device. It keeps texts and counts revisions; Python decides what they mean.
// A write names the revision that it builds on and is turned down if another tab got there first.

const NAME = "pendweb-notebook";
const otherTabs = globalThis.BroadcastChannel ? new BroadcastChannel(NAME) : null;
// Some browsers never answer when they will not open a store.
const PATIENCE_MS = 15_000;
let connection = null;

/** Report every record now, and each one again whenever another tab changes it. */
export function watch(_, emit) {
  const report = (id) => get({ ids: [id], withPieces: false, purpose: "" }, emit);
  if (otherTabs) otherTabs.onmessage = (message) => report(message.data);
  return transact("readonly", "", emit, async (records) => ["StoreRead", await answer(records.getAll())]);
}

export function get({ ids, withPieces, purpose }, emit) {
  return transact("readonly", purpose, emit, async (records, pieces) => {
    const read = async (id) => ({
      id,
      ...(await answer(records.get(id))),
      pieces: withPieces ? await answer(pieces.getAll(piecesFrom(id, 0))) : [],
    });
    return ["StoreRead", await Promise.all(Array.from(ids, read))];
  });
}

/** Write a record and the pieces that changed. Without `entry`, remove both. */
export function put({ id, base, entry, changedPieces, pieceCount }, emit) {
  return transact("readwrite", id, emit, async (records, pieces) => {
    const stored = await answer(records.get(id));
    if ((stored?.revision ?? 0) !== base) return ["StoreConflict", [{ id, ...stored }]];
    if (entry) records.put({ id, revision: base + 1, entry });
    else records.delete(id);
    for (const [index, text] of changedPieces) pieces.put(text, [id, index]);
    pieces.delete(piecesFrom(id, pieceCount));
    return ["StoreWritten"];
  });
}

/** Do all of the work or none of it, and answer only once it is safely on the disk. */
async function transact(mode, key, emit, work) {
  let transaction;
  try {
    transaction = (await (connection ??= connect())).transaction(["records", "pieces"], mode);
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const stores = [transaction.objectStore("records"), transaction.objectStore("pieces")];
    const [[name, records]] = await Promise.all([work(...stores), committed]);
    if (name === "StoreWritten") otherTabs?.postMessage(key);
    emit(name, { key, records: JSON.stringify(records) });
  } catch (error) {
    abandon(transaction);
    emit("StoreFailed", { key, trouble: error?.name === "QuotaExceededError" ? "full" : "blocked" });
  }
}

/** The next attempt connects anew, since Safari drops the connections of a tab in the background. */
function abandon(transaction) {
  try {
    transaction?.abort();
  } catch {
    // It had already ended.
  }
  connection?.then((database) => database.close(), () => {});
  connection = null;
}

async function connect() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("records", { keyPath: "id" });
    request.result.createObjectStore("pieces");
  };
  const database = await Promise.race([answer(request), new Promise((_, reject) => setTimeout(reject, PATIENCE_MS))]);
  database.onversionchange = database.onclose = () => abandon();
  return database;
}

function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function piecesFrom(id, index) {
  return IDBKeyRange.bound([id, index], [id, Number.MAX_SAFE_INTEGER]);
}
