"""What `quizgen init` and `quizgen new` write."""
