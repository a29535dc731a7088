title: "Quiz 1: conditional probability"
instructions: Show your working. Calculators are allowed.
paper: a4 # or letter
sections:
  - title: Short questions
    problems:
      - family: two-marbles # this course's own, in families/
        as: choice # its known mistakes become wrong options
        space: 3cm
      - family: dice-conditional # built in: `quizgen list` shows them all
        points: 2
  - title: Longer questions
    instructions: Give your reasons **in full sentences**.
    problems:
      - family: coin-posterior
        points: 2
        set: # narrows a parameter
          tosses: [1, 2]
      - family: losing-streak # has a written part, which you mark
        points: {win: 1, reason: 2}
