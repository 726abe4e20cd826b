import shutil

from selenium import webdriver


def open_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in "headless", "no-sandbox", "disable-gpu", "disable-background-networking":
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    return webdriver.Chrome(options, service)


def low_contrast(browser):
    """The visible texts whose contrast with their background is under WCAG AA's 4.5."""
    return browser.execute_script(
        """
        const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
        const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
        const luminance = (colour) => [0.2126, 0.7152, 0.0722]
          .reduce((sum, weight, at) => sum + weight * linear(channels(colour)[at] / 255), 0.05);
        const behind = (node) => {
          const colour = getComputedStyle(node).backgroundColor;
          return channels(colour)[3] === 0 ? behind(node.parentElement) : colour;
        };
        return [...document.body.querySelectorAll("*")]
          .filter((node) => node.checkVisibility() && node.textContent.trim())
          .filter((node) => [null, "::before", "::after"].some((pseudo) => {
            const style = getComputedStyle(node, pseudo);
            const ratio = luminance(style.color) / luminance(behind(node));
            return Math.max(ratio, 1 / ratio) < 4.5 || style.opacity < 0.75;
          }))
          .map((node) => node.textContent.slice(0, 40));
        """
    )
