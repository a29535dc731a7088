title: "Quiz 2: marbles and raffles"
instructions: Show your working.
paper: letter
problems:
  - family: two-marbles
    points: 2
  - family: raffle
    points: 3
  - dice-conditional
