import itertools
import json
import random

import pytest

SUBJECTS = {
    "computing": "深度学习 神经网络 知识图谱 编译器 数据库 操作系统 算法 服务器 图像分割 处理器",
    "finance": "货币政策 信用风险 债券市场 利率 期货 商业银行 通货膨胀 股票 汇率 财政赤字",
    "ecology": "生态系统 红树林 栖息地 食物网 湿地 候鸟 群落生态学 土壤 草原 热带雨林",
    "heritage": "青铜器 甲骨文 考古学 墓葬 陶器 古籍 铭文 遗址 校勘学 壁画",
}
FRAMES = [
    "{}与{}都很重要。",
    "我们讨论{}，也讨论{}。",
    "关于{}的问题离不开{}。",
    "{}的研究涉及{}。",
]


class Library:
    """Writes pages on known subjects into a workspace."""

    def __init__(self, workspace):
        self.workspace = workspace
        self._numbers = itertools.count()

    def write(self, subject, count, *, extra="", date=None):
        return [self._page(subject, next(self._numbers), extra, date) for _ in range(count)]

    def add(self, subject, count, **options):
        self.load(self.write(subject, count, **options))

    def load(self, pages):
        path = self.workspace.folder / "pages.jsonl"
        path.write_text("\n".join(map(json.dumps, pages)), "utf-8")
        self.workspace.pages.import_path(path)

    def topics_by_subject(self):
        found = {}
        for url, topic in self.workspace.topics.main_topics().items():
            found.setdefault(url.split("/")[-2], set()).add(topic)
        return found

    def topic_of(self, subject):
        [id_] = self.topics_by_subject()[subject]
        return self.workspace.topics.get(id_)

    def _page(self, subject, number, extra, date):
        chance = random.Random(number)
        words = chance.sample(SUBJECTS[subject].split(), 7)
        text = "".join(
            f"{chance.choice(FRAMES).format(*chance.sample(words, 2))}{chance.getrandbits(99)}。"
            for _ in range(14)  # the numbers keep pages from passing for copies of one another
        )
        return {
            "url": f"https://example.org/{subject}/{number}",
            "text": text + extra,
            "date": date,
        }


@pytest.fixture
def make_library():
    return Library


@pytest.fixture
def library(workspace):
    """Three subjects of twenty pages each, learned."""
    made = Library(workspace)
    for subject in ("computing", "finance", "ecology"):
        made.add(subject, 20, date="2020-03-01")
    workspace.topics.learn()
    return made
