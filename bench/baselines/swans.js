// Lake of swans, the usual linear solution: one queue melts the ice, one carries the first swan.

/** @returns {number} The day on which the swans meet. */
function main() {
  const [, width, ...rows] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
  const stride = Number(width) + 1;
  const lake = ("#".repeat(stride) + rows.join("#") + "#".repeat(stride + 1)).split("");
  const steps = [1, -1, stride, -stride];
  const goal = lake.lastIndexOf("L");
  const seen = new Uint8Array(lake.length);
  let swim = [lake.indexOf("L")];
  let water = lake.flatMap((cell, at) => (cell === "." || cell === "L" ? [at] : []));
  seen[swim[0]] = 1;
  for (let day = 0; ; day++) {
    const waiting = [];
    for (const at of swim) {
      if (at === goal) return day;
      for (const step of steps) {
        const to = at + step;
        if (lake[to] === "#" || seen[to]) continue;
        seen[to] = 1;
        (lake[to] === "X" ? waiting : swim).push(to);
      }
    }
    const melted = [];
    for (const at of water) {
      for (const step of steps) {
        if (lake[at + step] !== "X") continue;
        lake[at + step] = ".";
        melted.push(at + step);
      }
    }
    [swim, water] = [waiting, melted];
  }
}

console.log(main());
