// PyScript looks in IndexedDB for cached packages, and never starts where storage is blocked.
// We install none, so it is shown an empty store. Import this before PyScript runs.

const PYSCRIPT_PREFIX = "IDBMap/";

function answered(result) {
  const request = {};
  Promise.resolve().then(() => request.onsuccess({ target: { result } }));
  return request;
}
const emptyStore = { getAllKeys: () => answered([]), get: () => answered(undefined) };
const emptyDatabase = { transaction: () => ({ objectStore: () => emptyStore }), close() {} };

class BlockedStorage {
  open() {
    throw new DOMException("Storage is blocked.", "SecurityError");
  }
}

function reachableStorage() {
  try {
    if (indexedDB) return indexedDB;
  } catch {
    // Some browsers refuse even the name.
  }
  return Object.defineProperty(self, "indexedDB", { value: new BlockedStorage() }).indexedDB;
}

const storage = reachableStorage();
storage.open = (name, ...rest) =>
  name.startsWith(PYSCRIPT_PREFIX) ? answered(emptyDatabase) : Object.getPrototypeOf(storage).open.call(storage, name, ...rest);
