"""The search for proofs. It may be as clever as it likes, because only the kernel's rules make theorems.

prover      the order in which the ways to prove a claim are tried: start here
direct      the way in which most others end: equations, z3, and term by term
cases       splits on labels, signs and indices, and induction
rewriting   substitutes what the hypotheses give, and cuts sums
guide       the side conditions that the kernel asks for
primitives  antiderivatives, which the guide offers
labels      variables with a finite set of values
samples     points that show a lemma to be false before any work is spent on it
equations   which multiples of which equations close a gap
lemmas      the hypotheses that bear on a claim
signs       what is known of sums, squares, maxima and exponentials with no hypothesis
sums        puts a gap under one sum
trees       questions about an expression

standard/   the arguments of a first course, such as Cauchy-Schwarz
laws/       hypotheses for all reals, best points, and lemmas that are proved as such
matrices/   the search on whole matrices
"""
