"""JazzBench's question: which notes did the soloist play over the next four chords?"""
