"""Blocks for the tests, and a seeded `Math.random`, so that each run in the browser is the same."""

SEEDED_RANDOM_SCRIPT = """{
  let state = 12345;
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
}"""


def make_block(name, text="", **fences):
    inside = "".join(f"```{fence}\n{body.strip()}\n```\n" for fence, body in fences.items())
    return f"/// {name} | A title\n{inside}\n{text}\n///\n"


def seed_random(page):
    page.add_init_script(SEEDED_RANDOM_SCRIPT)
    page.reload()
    return page


COIN = make_block(
    "explore",
    'The posterior is <<fraction(posterior)>>, as \\(<<steps(posterior)>>\\).\n\n<<bars({"trick": posterior})>>',
    params='bias = [0, 0.5, 0.8, 1]\nfair_share = [0, 0.5]\nseen = ["heads", "tails"]',
    options="bias: {label: Chance of heads, start: 0.8, show: percent}\nfair_share: {start: 1/2}\nseen: You see",
    model="""
fair = flip(fair_share)
side = "heads" if flip(1/2 if fair else bias) else "tails"
posterior = P(not fair, given=side == seen)
""",
    work="""
weight = (1 - fair_share) * (bias if seen == "heads" else 1 - bias)
posterior = weight / (weight + fair_share / 2)
""",
)
WINS = make_block(
    "explore",
    "<<wins>> of <<presses>>",
    params="presses = span(1, 5)\nwins = span(0, presses)\nrequire(wins != 1)",
    options="presses: {start: 4}\nwins: {start: 4}",
)
DICE = make_block(
    "simulate",
    "It settles at <<fraction(chance)>>.",
    model="first = die(6)\nsecond = die(6)\nchance = P(first == 3, given=first + second <= 5)",
    options="show: [first, second]\nlook: dice\nbutton: Throw",
)
GUESS_DICE = DICE.replace(
    "```model", "```guess\nquestion: How often is the first a 3?\nanswer: chance\nshow: fraction\n```\n```model"
)
BAG = make_block("simulate", model="card = pick([6, 2, 2, 2])\nmean = E(card)", options="look: cards\nband: yes")
GAME = make_block("thompson", options="chances: [0.1, 1/5, 0.9]\ndrift: yes")
