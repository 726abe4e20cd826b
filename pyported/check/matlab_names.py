"""Tell a function that MATLAB may have from a slip of the pen."""

import re
from collections.abc import Collection

# Functions of MATLAB and its toolboxes that no supported Octave has. Octave names many more itself,
# in the message for an undefined function.
MATLAB_ONLY = frozenset(
    """addvars alphanumericsPattern array2table bucky bvp4c bvp5c bvpinit caldays calendarDuration
    calmonths categorical categories cell2table coder combinations compose countcats dateshift days
    dde23 decomposition dictionary digitsPattern digraph dirac dlarray dsolve dummyvar duration
    extract fillmissing filloutliers findgroups fit fitcecoc fitcknn fitcnb fitcsvm fitctree fitglm
    fitlm fitnlm fitoptions fitrsvm fittype fmincon ga gcp gpuArray graph griddedInterpolant
    groupcounts groupsummary heaviside hours ilaplace im2gray imbinarize imgaussfilt import ind2vec
    innerjoin insertAfter insertBefore intlinprog isapprox isbetween iscategorical isdatetime
    isduration islocalmax islocalmin ismembertol isoutlier istable istimetable isuniform iztrans
    java laplace lettersPattern linprog logsig lsqcurvefit lsqminnorm lsqnonlin mae makima mape
    mapminmax matlab matlabFunction membrane milliseconds minutes missing mse NaT numgrid ode23t
    ode23tb ode78 ode89 onehotdecode onehotencode outerjoin pagemldivide pagemtimes pagenorm parpool
    pattern pdepe polyshape poslin purelin quadprog RandStream readlines readtable readtimetable
    readvars replaceBetween rmoutliers rmse scatteredInterpolant seconds sim simplify smooth softmax
    solve splitapply sse struct2table subs sumabs sym syms symsum symvar table table2array
    table2cell tall tansig tensorprod timetable today topkrows varfun vec2ind vpa vpasolve
    whitespacePattern writecell writelines writetable xlswrite ztrans""".split()
)

# A name that is one keystroke from one of these is taken for a misspelling.
_EVERYDAY = frozenset(
    """abs accumarray acos all any arrayfun asin atan atan2 bsxfun cat ceil cell cell2mat cellfun
    char chol circshift class columns conj conv cos cosh cross cumprod cumsum deal det diag diff
    disp display dot double eig eps error exist exp eye factorial false fclose feval fft fgetl fgets
    fieldnames figure find fix flip fliplr flipud floor fminunc fopen fprintf fread fscanf fwrite
    fzero gradient histc horzcat ifft imag ind2sub input int16 int32 int64 int8 integral interp1
    intersect inv iscell ischar isempty isequal isfield isinf isinteger islogical ismember isnan
    isnumeric isprime isreal isrow isscalar isstring isvector kron legend length linspace load log
    log10 log2 logical lower max mean median meshgrid min mod mode nargin nargout ndims nnz norm
    num2cell num2str numel ode45 ones optimset permute pinv plot polyfit polyval power printf prod
    rand randi randn randperm rank real rem repmat reshape round rows setdiff sign sin single sinh
    size sort sortrows sparse sprintf sqrt squeeze std str2double str2num strcat strcmp strcmpi
    strfind strjoin strrep strsplit strtrim struct sub2ind subplot sum sumsq svd tan tanh title
    trace transpose trapz tril triu true uint16 uint32 uint64 uint8 union unique upper var vertcat
    warning xlabel ylabel zeros""".split()
)

# MATLAB's functions have no underscore, and those of one or two letters are all known.
_FUNCTION_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{2,}")


def may_be_matlab_function(name: str, own: Collection[str]) -> bool:
    """Whether a name that Octave does not know could be a function of MATLAB or a toolbox.

    ``own`` has the names that the task and the answer define, which it may be a misspelling of.
    """
    if not _FUNCTION_NAME.fullmatch(name):
        return False
    typed = name.lower()
    if any(_is_slip(typed, meant.lower()) for meant in own if len(meant) > 2 or meant == name):
        return False
    return not any(_is_slip(typed, meant) and not _extends(typed, meant) for meant in _EVERYDAY)


def _is_slip(typed: str, meant: str) -> bool:
    """Whether they differ by at most one letter added, dropped or changed, or two swapped."""
    while typed and typed[:1] == meant[:1]:
        typed, meant = typed[1:], meant[1:]
    is_swap = typed[:2] == meant[:2][::-1] and typed[2:] == meant[2:]
    return is_swap or typed[1:] in (meant, meant[1:]) or typed == meant[1:]


def _extends(name: str, stem: str) -> bool:
    """Whether it adds a character as MATLAB does in maxk, mean2 and gsvd, and not by doubling."""
    is_longer = stem in (name[1:], name[:-1])
    return is_longer and name not in (stem + stem[-1], stem[0] + stem, stem + "s")
