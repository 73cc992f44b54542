import assert from "node:assert/strict";
import { test } from "node:test";
import { QualityGovernor } from "../src/quality-governor";

/** The levels that were applied over some seconds, on a machine with these frame rates. */
function levels(choice, seconds, fps) {
  const applied = [];
  const governor = new QualityGovernor((level) => applied.push(level), choice);
  for (let now = 0; now < seconds; now += 1 / fps(applied.at(-1), now))
    governor.measure(1 / fps(applied.at(-1), now));
  return applied;
}

test("a slow machine steps down until it is smooth enough", () => {
  assert.deepEqual(
    levels("auto", 60, (level) => ({ high: 20, medium: 40 })[level]),
    ["high", "medium"],
  );
  assert.deepEqual(
    levels("auto", 60, () => 10),
    ["high", "medium", "low"],
  );
});

test("one long frame changes nothing, and a slow spell is recovered from", () => {
  assert.deepEqual(
    levels("auto", 60, (_, now) => (now > 5 && now < 6 ? 0.5 : 60)),
    ["high"],
  );
  assert.deepEqual(
    levels("auto", 60, (_, now) => (now < 2 ? 30 : 60)),
    ["high", "medium", "high"],
  );
});

test("a chosen quality is kept", () => {
  assert.deepEqual(
    levels("high", 60, () => 10),
    ["high"],
  );
});
