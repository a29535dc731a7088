"""A small course with practice, and a page object for its cards."""

from playwright.sync_api import expect

from quizgen.core.rational import Fraction


def make_family(title="Tickets", question="", sizes="span(11, 90)", hint="That is the chance that you lose."):
    """A problem of two parts that a test can solve from its wording: see `PracticeCard.keys`."""
    return rf"""# {title}

```params
tickets = {sizes}
mine = [2, 3, 7]
```

{question}

A raffle has <<tickets>> tickets, and you hold <<mine>>. What is \(P(W)\), your chance of winning? [[win]]

What is your expected prize, if the winner gets $1,000? [[money(prize)]]

```model
won = die(tickets) <= mine
win = P(won)
prize = E(1000 if won else 0)
```

## Solution

```work
win = mine / tickets
prize = 1000 * win
mistake(win, 1 - win, {hint!r})
```

Every ticket is equiprobable.

Divide yours by the total.

\[ P(W) = <<steps(win)>> \]

Weigh the prize by that chance: \(<<money(steps(prize))>>\).

```examples
example(tickets=20, mine=2, win=0.1, prize=100)
```
"""


def make_practice_block(name, options=""):
    return f"\n/// practice | {name}\n{options}\n///\n"


RAFFLES = rf"""# Raffles

```symbols
- {{symbol: W, role: state, meaning: The event that you win}}
- {{symbol: P, role: probability, meaning: The chance of an event}}
```

/// anatomy | Winning
\[ P(W) \le 1 \]
///

Next come [draws](draws.md).

## Try it
{make_practice_block("tickets")}"""

FILES = {
    "families/tickets.md": make_family(),
    "families/lottery.md": make_family("Lottery"),
    "families/exam-only.md": make_family("For the exam"),
    "docs/index.md": "# Home\n\n[Raffles](learn/raffles.md)",
    "docs/learn/raffles.md": RAFFLES,
    "docs/learn/draws.md": "# Draws\n"
    + make_practice_block("lottery", "variants: 2")
    + make_practice_block("dice-conditional"),
    "docs/learn/review.md": "# Review\n\n/// review\n///",
    "docs/learn/sets.md": "# Sets\n\n/// problem-sets\n///",
    "docs/gallery.md": "# Gallery\n\n/// gallery\nfamilies: [tickets, odds-table]\n///",
}
NAV = ["index.md", *(f"learn/{name}.md" for name in ("raffles", "draws", "review", "sets")), "gallery.md"]
STORAGE_KEY = "quizgen-progress:/course/"


class PracticeCard:
    """A practice card on an open page."""

    def __init__(self, page, number=0):
        self.card = page.locator(".qg-practice.qg-live:visible").nth(number)
        self.question, self.hints, self.note, self.score = (
            self.card.locator(f".qg-{name}") for name in ("question", "hint", "note", "score")
        )
        self.fields = self.question.get_by_role("textbox")
        self.guide = self.card.locator(".qg-guide")
        self.verdicts = self.question.get_by_role("status")
        self.question.locator(".qg-blank").first.wait_for()
        expect(self.card).not_to_have_attribute("data-loading", "")

    @property
    def code(self):
        return self.card.get_attribute("data-variant")

    @property
    def keys(self):
        words = self.question.inner_text().replace(". ", " ").split()
        win = Fraction(int(words[words.index("hold") + 1]), int(words[words.index("has") + 1]))
        return win, 1000 * win

    def get_button(self, name):
        return self.card.get_by_role("button", name=name).first

    def submit_response(self, response, blank=0):
        self.fields.nth(blank).fill(str(response))
        self.fields.nth(blank).press("Enter")
        return self.verdicts.nth(blank).inner_text().splitlines()[-1].strip()

    def submit_step(self, response):
        self.guide.get_by_role("textbox").fill(str(response))
        self.guide.get_by_role("textbox").press("Enter")

    def solve(self):
        return [self.submit_response(key, blank) for blank, key in enumerate(self.keys)]

    def load_another(self):
        before = self.code
        self.get_button("Another").press("Enter")
        self.card.and_(self.card.page.locator(f':not([data-variant="{before}"])')).wait_for()


def read_stored_progress(page):
    return page.evaluate("key => JSON.parse(localStorage.getItem(key))", STORAGE_KEY)


def read_attempts(page, *fields):
    return [tuple(attempt[field] for field in fields) for attempt in read_stored_progress(page)["attempts"]]


def open_with_storage(page, path, text):
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [STORAGE_KEY, text])
    page.goto(page.url + path)
    return page
