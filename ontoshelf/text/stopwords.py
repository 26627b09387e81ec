"""Function words, which say nothing of a text's subject."""

_CHINESE = """
的 地 得 了 着 过 是 在 有 和 与 及 或 而 且 并 之 其 以 于 为 对 从 向 由 把 被 将 让
给 到 等 也 都 就 又 还 才 再 更 最 很 不 没 未 所 者 该 此 这 那 各 每 某 个 些 种 上
下 中 里 内 我 你 他 她 它 吗 呢 吧 啊 能 会 可 要 应 但 则 即 如 若 因 已 以及 或者 并且
而且 但是 然而 因为 所以 因此 由于 如果 虽然 不仅 对于 关于 通过 根据 按照 为了 其中 其他 其它
这些 那些 这个 那个 这种 这样 一个 一种 一些 我们 你们 他们 它们 自己 什么 怎么 怎样 如何 可以
能够 应该 已经 没有 不是 就是 还是 以上 以下 之间 之后 之前 同时 从而 进而 等等 以便 及其 各种
许多 非常
"""
_ENGLISH = """
a about above after again against all also am an and any are as at be because been before being
below between both but by can could did do does doing down during each either few for from further
had has have having he her here hers herself him himself his how however i if in into is it its
itself just may me might more most much must my neither no nor not of off on once only onto or
other our ours out over own s same shall she should since so some such t than that the their theirs
them themselves then there these they this those though through thus to too under until up upon us
very via was we were what when where whether which while who whom whose why will with within
without would yet you your yours
"""
STOPWORDS = frozenset((_CHINESE + _ENGLISH).split())
UNSEARCHED = STOPWORDS - {"it"}  # IT is a subject
