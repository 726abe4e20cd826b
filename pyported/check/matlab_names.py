"""Functions of MATLAB and its toolboxes that no supported Octave has.

Octave names many more itself, in the message for an undefined function.
"""

MATLAB_ONLY = frozenset(
    """addvars array2table bvp4c bvp5c bvpinit calendarDuration categorical categories cell2table
    combinations compose countcats coder dateshift datetime days dde23 decomposition
    dictionary digraph digitsPattern dlarray dsolve dummyvar duration extract fillmissing
    filloutliers findgroups fit fitcecoc fitcknn fitcnb fitcsvm fitctree fitglm fitlm fitnlm
    fitoptions fitrsvm fittype fmincon gpuArray graph griddedInterpolant groupcounts groupsummary
    hours im2gray imbinarize imgaussfilt import ind2vec innerjoin insertAfter insertBefore
    intlinprog isapprox isbetween iscategorical isdatetime isduration islocalmax islocalmin
    ismembertol isoutlier istable isuniform ldl lettersPattern linprog logsig lsqcurvefit lsqminnorm
    lsqnonlin mae makima mapminmax matlab matlabFunction mape minres minutes missing mse ode23t
    ode23tb ode78 ode89 onehotdecode onehotencode outerjoin pagemtimes pagemldivide pagenorm pattern
    pdepe polyshape poslin purelin quadprog RandStream readlines readtable readtimetable readvars
    replaceBetween rmoutliers rmse scatteredInterpolant seconds smooth smoothdata softmax
    solve splitapply sse struct2table subs sumabs sym syms table table2array table2cell tall tansig
    tensorprod timetable topkrows varfun vec2ind vpa vpasolve writecell writelines writematrix
    writetable xlswrite""".split()
)
