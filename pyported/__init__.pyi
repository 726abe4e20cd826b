# What type checkers and editors see of the names that __init__.py resolves on first use.
from pyported.loading import load as load
from pyported.optimize import fmincg as fmincg
from pyported.optimize import fminunc as fminunc
from pyported.optimize import optimget as optimget
from pyported.optimize import optimset as optimset
from pyported.ports.linear import computeCost as computeCost
from pyported.ports.linear import computeCostMulti as computeCostMulti
from pyported.ports.linear import featureNormalize as featureNormalize
from pyported.ports.linear import gradientDescent as gradientDescent
from pyported.ports.linear import gradientDescentMulti as gradientDescentMulti
from pyported.ports.linear import gradientDescentReg as gradientDescentReg
from pyported.ports.linear import learningCurve as learningCurve
from pyported.ports.linear import linearRegCostFunction as linearRegCostFunction
from pyported.ports.linear import normalEqn as normalEqn
from pyported.ports.linear import normalEqnReg as normalEqnReg
from pyported.ports.linear import polyFeatures as polyFeatures
from pyported.ports.linear import trainLinearReg as trainLinearReg
from pyported.ports.linear import validationCurve as validationCurve
from pyported.ports.linear import warmUpExercise as warmUpExercise
from pyported.ports.logistic import costFunction as costFunction
from pyported.ports.logistic import costFunctionReg as costFunctionReg
from pyported.ports.logistic import logisticDescentReg as logisticDescentReg
from pyported.ports.logistic import lrCostFunction as lrCostFunction
from pyported.ports.logistic import mapFeature as mapFeature
from pyported.ports.logistic import oneVsAll as oneVsAll
from pyported.ports.logistic import predict as predict
from pyported.ports.logistic import predictOneVsAll as predictOneVsAll
from pyported.ports.logistic import sigmoid as sigmoid
from pyported.ports.logistic import trainLogisticReg as trainLogisticReg
from pyported.ports.optimize import computeNumericalGradient as computeNumericalGradient
from pyported.ports.optimize import descend as descend

__version__: str
