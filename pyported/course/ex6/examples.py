"""One training set for ``dataset3Params``, and three validation sets that favour different pairs.

A validation set has the labels that the stand-in SVM gives with the pair in its comment. Its points
are some of those on which other pairs disagree. They were picked by a search, so that on many grids
both a true SVM and the stand-in do best in the region that ``rules.best_pair`` accepts. On the
suggested grid no two pairs tie for the best, since many searches return all that tie.

Each set lists the points of class 0 and then those of class 1, in hundredths.
"""

TRAINING = (
    "9,14 9,21 17,5 22,26 22,36 30,17 33,10 38,2 39,14",
    "3,19 10,25 15,19 24,32 34,28 35,28 36,31",
)
# C = 0.3, sigma = 0.07
SMALL_C = (
    "-3,43 -2,35 -2,43 -1,11 -1,43 0,15 0,38 0,43 1,13 2,14 4,36 13,18 14,19 15,14 15,24 23,34",
    "30,31 31,29 31,33 32,31 33,30 35,29 37,25 40,31 41,32",
)
# C = 30, sigma = 0.1
LARGE_C = (
    "18,39 20,28 21,41 23,35 24,37 25,42 27,42 30,22",
    "-5,21 -4,18 -2,10 -2,12 -2,14 -1,14 4,36 4,38 5,35 5,40 9,34 11,32 13,20 13,22 14,20 16,13 "
    "18,13",
)
# C = 3, sigma = 0.5
LARGE_SIGMA = (
    "-2,14 -2,14 -2,16 -1,15 -1,18 42,22 44,21 45,21",
    "-2,43 2,44 3,42 5,44 7,43 7,44 8,42 9,43 12,44 12,45 14,44 16,44 16,45 18,44 18,45 19,43 "
    "28,25 35,27",
)
