"""Random scripts whose function ``f`` shows what their top level did."""

import random
from textwrap import indent

START = """\
import heapq, random
import numpy as np
import store
from store import add_to_store
a, b, n = 1, 2, 3
K, L, cfg, M = [1], [[2], [3]], {"k": 1}, np.zeros((2, 2))
class C:
    k = 1
    seen = []
    def __init__(self): self.total = 0
    def add(self, x): self.total += x; return self
    def note(self, x): self.seen.append(x)
obj = C()
def g(): return 0
def bump(by):
    global a
    a += by
    return a
def push(x, into):
    into.append(x)
    return x
def get_list(): return K
def memo(x, kept=[]):
    kept.append(x)
    return len(kept)
def counter():
    count = 0
    def step():
        nonlocal count
        count += 1
        return count
    return step
tick = counter()
def register(function):
    cfg[function.__name__] = 5
    return function
numbers = iter(range(10**6))
random.seed(1)
np.random.seed(2)
"""
STORE = """\
LIMIT = 1
ITEMS = []
SIZE = len(ITEMS)
def add_to_store(x): ITEMS.append(x)
def total(): return LIMIT + sum(ITEMS) + SIZE
ITEMS.append(4)
"""
# `#` stands for a number, and `@` for one of the variables that hold a number.
NUMBERS = """1|2|7|@|@ + 1|@ % 3|len(K)|K[-1]|cfg["k"]|C.k|obj.total|g()|bump(1)|push(2, K)|tick()\
|memo(1)|next(numbers)|random.randint(0, 9)|np.random.randint(9)|int(M.sum())|store.total()\
|sum(x for x in L[0])|(b := 4)|[a for a in (5, 6)][0]|(lambda: n)()""".split("|")
SIMPLE = """@ = #|@ += #|a, b = b, #|K.append(#)|K = K + [#]|K += [#]|K[0] = #|K.reverse()\
|cfg.update(k=#)|cfg["j"] = #|cfg.pop("j", 0)|C.k = #|obj.add(#)|obj.add(1).add(#)|C().note(#)\
|obj = C()|alias = K; alias.append(#)|L[0].append(#)|L.append(K)|L[-1].append(#)|K = L[0]\
|get_list().append(#)|push(#, L[1])|push(into=K, x=#)|bump(#)|print(#)|tick()|memo(#)\
|M[0] += #|row = M[1]; row[:] = #|np.fill_diagonal(M, #)|np.add(M, #, out=M)|M.T[0, 1] = #\
|heapq.heappush(K, #)|setattr(C, "k", #)|globals()["n"] = #|exec("b = 9")|store.LIMIT = #\
|add_to_store(#)|store.ITEMS.append(#)|put = K.append; put(#)|g = lambda: n|random.shuffle(K)\
|random.seed(5)|[r.append(1) for r in L]|list(map(bump, [1, 2]))|del n; n = 8\
|other = bump; other(#)|from math import floor as h; n = h(2.5)\
|holder = {"l": K}; holder["l"][0] = #""".split("|")
BLOCKS = [
    "if # % 2:\n$\nelse:\n$",
    "if False:\n$\nelif # > 2:\n$",
    "for i in range(3):\n    if i == # % 4: break\n$\nelse:\n$",
    "for n in (4, 5):\n    if n == 4: continue\n$",
    "for item in L[:2]:\n    item.append(#)",
    "count = 0\nwhile count < 2:\n$\n    count += 1",
    "try:\n$\n    1 / (# % 2)\n$\nexcept ZeroDivisionError:\n$\nfinally:\n$",
    "try:\n    import not_installed\n$\nexcept ImportError:\n$",
    "with np.errstate(all='ignore'):\n$",
    "match # % 3:\n    case 0: a = 11\n    case b: K.append(b)",
    "def g(x=#): return x + b",
    "DECORATORregister\ndef k(): pass",
]
SHOWN = """a|b|n|*K|*L[0], *L[1], *L[-1]|*cfg.values()|C.k|*C.seen|obj.total|g()|*M.flat|tick()\
|memo(0)|next(numbers)|store.total()""".split("|")


def script(seed):
    rng = random.Random(seed)

    def filled(template, depth):
        text = ""
        for character in template:
            if character == "#":
                text += f"({filled(rng.choice(NUMBERS), depth)})"
            elif character == "@":
                text += rng.choice("abn")
            elif character == "$":
                text += indent(statement(depth + 1), "    ")
            else:
                text += character
        return text

    def statement(depth):
        is_block = depth < 2 and rng.random() < 0.3
        return filled(rng.choice(BLOCKS if is_block else SIMPLE), depth).replace("DECORATOR", "@")

    body = [statement(0) for _ in range(8)]
    shown = ", ".join(rng.sample(SHOWN, rng.randint(1, 2)))
    body.insert(rng.randrange(9), f"def f(): return [0, {shown}]")
    return START + "\n".join(body) + "\n"
