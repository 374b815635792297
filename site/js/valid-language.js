// Some Linux systems report a language such as "C" or "en-US@posix", on which uPlot fails as it loads.
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
