// What the browser keeps between visits. Storage may be switched off or full, and the game plays without it.

type Shelf = "localStorage" | "sessionStorage";

export function recall(key: string, shelf: Shelf = "localStorage"): unknown {
  try {
    return JSON.parse(window[shelf].getItem(`crumple.${key}`) ?? "null");
  } catch {
    return null;
  }
}

export function recallText(key: string, shelf: Shelf = "localStorage"): string {
  const value = recall(key, shelf);
  return typeof value === "string" ? value : "";
}

export function keep(key: string, value: unknown, shelf: Shelf = "localStorage"): void {
  try {
    window[shelf].setItem(`crumple.${key}`, JSON.stringify(value));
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
