// The Bernoulli bandit of the thompson block: arms with hidden probabilities, and a Beta posterior for each.

const DRIFT = 0.02;
const DISCOUNT = 0.98;

const sampleNormal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

/** Marsaglia and Tsang's method, for a shape of at least 1. */
function sampleGamma(shape) {
  const d = shape - 1 / 3;
  for (;;) {
    const z = sampleNormal();
    const v = (1 + z / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(1 - Math.random()) < (z * z) / 2 + d - d * v + d * Math.log(v)) return d * v;
  }
}

export function sampleBeta(a, b) {
  const x = sampleGamma(a);
  return x / (x + sampleGamma(b));
}

/** The density at `x`, divided by its maximum. */
export function computeRelativeDensity(a, b, x) {
  const log = (p) => (a > 1 ? (a - 1) * Math.log(p) : 0) + (b > 1 ? (b - 1) * Math.log(1 - p) : 0);
  return a + b === 2 ? 1 : Math.exp(log(x) - log((a - 1) / (a + b - 2)));
}

export class Bandit {
  drift = false;
  forget = false;
  wins = 0;
  /** After each press, the regret so far, and what pressing at random would have cost. */
  history = [];
  /** The latest press: its `arm`, whether it `won`, and the agent's `draws` if the agent made it. */
  last = null;

  constructor(chances) {
    const remaining = [...chances];
    this.arms = chances.map(() => {
      const [chance] = remaining.splice(Math.floor(Math.random() * remaining.length), 1);
      return { chance, a: 1, b: 1, pressCount: 0, wins: 0 };
    });
  }

  pressArm(index, draws = null) {
    const arm = this.arms[index];
    const won = Math.random() < arm.chance;
    const chances = this.arms.map(({ chance }) => chance);
    const best = Math.max(...chances);
    const average = chances.reduce((sum, chance) => sum + chance) / chances.length;
    const [regret, randomRegret] = this.history.at(-1) ?? [0, 0];
    this.history.push([regret + (best - arm.chance), randomRegret + (best - average)]);
    for (const other of this.arms) {
      if (this.forget) Object.assign(other, { a: 1 + (other.a - 1) * DISCOUNT, b: 1 + (other.b - 1) * DISCOUNT });
      // The random walk is reflected at 0 and 1.
      if (this.drift) other.chance = 1 - Math.abs(1 - Math.abs(other.chance + DRIFT * sampleNormal()));
    }
    arm[won ? "a" : "b"]++;
    arm.pressCount++;
    arm.wins += won;
    this.wins += won;
    this.last = { arm: index, won, draws };
  }

  /** Thompson sampling: draw once from each belief, and press the button with the largest draw. */
  playStep() {
    const draws = this.arms.map(({ a, b }) => sampleBeta(a, b));
    this.pressArm(draws.indexOf(Math.max(...draws)), draws);
  }
}
