"""Answer types: how a key is validated, formatted and stored, and how a response is graded.

Importing the module of an answer type registers it.
"""

from quizgen.answers import formula_part as formula_part
from quizgen.answers import numeric_types as numeric_types
from quizgen.answers import selection as selection
from quizgen.answers import true_false as true_false
from quizgen.answers import written as written
