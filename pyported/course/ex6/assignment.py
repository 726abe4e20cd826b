"""Exercise 6. Small data and a quick SVM take the place of half a minute of training."""

from pyported.assignments import OCTAVE_REF, Assignment, Function, Part
from pyported.course import rules
from pyported.course.anchoring import part
from pyported.course.ex6 import cases, formulas, helpers, mistakes
from pyported.course.outline import COURSE
from pyported.ports import spam, svm

assignment = Assignment(
    format=1,
    name="ex6",
    title="Support vector machines",
    # "given" comes first, so that the reference uses the stand-ins too.
    solutions=["given", OCTAVE_REF / "svm", OCTAVE_REF / "spam"],
    helpers=[
        "given",
        OCTAVE_REF / "spam/porterStemmer.m",
        OCTAVE_REF / "spam/readFile.m",
        OCTAVE_REF / "svm/linearKernel.m",
    ],
    python_helpers={
        "svmTrain": helpers.svmTrain,
        "svmPredict": helpers.svmPredict,
        "SVC": helpers.SVC,
        "svm": helpers.svm,
        "sklearn": helpers.sklearn,
        "getVocabList": helpers.getVocabList,
        "porterStemmer": helpers.porterStemmer,
    },
    course=COURSE,
    functions=[
        Function(
            "sim = gaussianKernel(x1, x2, sigma)",
            cases.kernel,
            [part("Gaussian kernel", 25)],
            solution=svm.gaussianKernel,
            mistakes=mistakes.KERNEL,
        ),
        Function(
            "[C, sigma] = dataset3Params(X, y, Xval, yval)",
            cases.search,
            [Part("C and sigma (stand-in SVM)", 25, rule=rules.best_pair)],
            solution=formulas.search,
            mistakes=mistakes.SEARCH,
            uses=["gaussianKernel"],
            starter=lambda *sets: (1, 0.3),
            seconds=20,  # for those who train with scikit-learn, or with code of their own
        ),
        Function(
            "word_indices = processEmail(email_contents)",
            cases.emails,
            [Part("E-mail preprocessing", 25)],
            solution=formulas.look_up,
            mistakes=mistakes.LOOK_UP,
            indices=["word_indices"],
        ),
        Function(
            "x = emailFeatures(word_indices)",
            cases.word_indices,
            [Part("E-mail features", 25)],
            solution=spam.emailFeatures,
            mistakes=mistakes.FEATURES,
            indices=["word_indices"],
        ),
    ],
)
