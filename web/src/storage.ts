// JSON values in web storage. Storage may be disabled or full, and the game runs without it.

type StorageArea = "localStorage" | "sessionStorage";

export function readStored(key: string, area: StorageArea = "localStorage"): unknown {
  try {
    return JSON.parse(window[area].getItem(`crumple.${key}`) ?? "null");
  } catch {
    return null;
  }
}

export function readStoredText(key: string, area: StorageArea = "localStorage"): string {
  const value = readStored(key, area);
  return typeof value === "string" ? value : "";
}

export function writeStored(key: string, value: unknown, area: StorageArea = "localStorage"): void {
  try {
    window[area].setItem(`crumple.${key}`, JSON.stringify(value));
  } catch {
    // The choice then lasts only as long as the page.
  }
}

/** Calls back when another tab changes or clears the key. */
export function watchStorage(key: string, changed: () => void): void {
  addEventListener("storage", (event) => {
    if (event.key === null || event.key === `crumple.${key}`) changed();
  });
}
