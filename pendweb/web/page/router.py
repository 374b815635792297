"""Shows the panel that the address names."""

from pendweb.web.page.browser import document, find, find_all, listen, send, window
from pendweb.web.page.status import can_measure

HOME = "measure"


class Router:
    def __init__(self) -> None:
        self._sections = {section.dataset.route: section for section in find_all("[data-route]")}
        self.panel = ""
        self._query = ""
        self._show()
        listen(window, "hashchange", lambda _: self._follow())

    def open(self) -> None:
        still = window.matchMedia("(prefers-reduced-motion: reduce)").matches
        if self.panel == HOME and not can_measure():
            document.body.dataset.engine = "loading"
        send(self.panel, "Opened", query=self._query, reduced_motion=still)

    def go(self, route: str, quietly: bool) -> None:
        if not quietly:
            window.location.hash = route
        elif self._section_route(route) == self._section_route(window.location.hash[1:]):
            window.history.replaceState(None, "", "#" + route)

    def _follow(self) -> None:
        left = self.panel
        self._show()
        if left != self.panel:
            send(left, "Closed")
            window.scrollTo(0, 0)
            document.dispatchEvent(window.Event.new("panelchange"))
        self.open()

    def _section_route(self, address: str) -> str:
        route = address.split("?")[0]
        return route if route in self._sections else HOME

    def _show(self) -> None:
        address = window.location.hash[1:]
        route = self._section_route(address)
        self._query = address.partition("?")[2]
        self.panel = self._sections[route].dataset.panel
        for name, section in self._sections.items():
            section.hidden = name != route
        family = route.split("/")[0]
        find("#simulations").hidden = family != "simulate"
        for link in find_all("nav a"):
            is_current = link.hash[1:] == (route if link.closest("#simulations") else family)
            link.setAttribute("aria-current", "page" if is_current else "false")
