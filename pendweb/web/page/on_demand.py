"""Fetches "Check this device" when its route is first opened, so that no other visit downloads it."""

from pendweb.web.page.browser import Js, document, find, listen, scripts, settled, spawn
from pendweb.web.page.engine import Engine

CHECK_MODULES = ("check.py", "check_verdicts.py")


class CheckLoader:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._check: Js = None
        self._is_loading = False
        listen(document, "panelchange", lambda _: spawn(self._follow()))
        spawn(self._follow())

    async def _follow(self) -> None:
        section = find("[data-panel=check]")
        if not (section.hidden or self._check or self._is_loading):
            self._is_loading = True
            await self._load()
            self._is_loading = False
        if self._check and section.hidden:
            self._check.stop()
        elif self._check:
            self._check.start()

    async def _load(self) -> None:
        outcome = await settled(scripts.fetchCheck(*CHECK_MODULES))
        find("#page-failed").hidden = outcome.status == "fulfilled"
        if outcome.status == "fulfilled":
            for index, name in enumerate(CHECK_MODULES):
                with open("pendweb/web/page/" + name, "w") as module:  # noqa: PTH123  (MicroPython has no pathlib)
                    module.write(outcome.value.sources.at(index))
            from pendweb.web.page.check import DeviceCheck

            self._check = DeviceCheck(outcome.value.trials)
            self._engine.attach("check", self._check)
