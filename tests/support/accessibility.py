"""What axe-core finds wrong with the page that a browser shows."""

from axe_playwright_python.base import AXE_SCRIPT

RUN = """async (options) => {
    const { violations } = await axe.run({ resultTypes: ["violations"], ...options });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 160)}`);
}"""
OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
# The other rules read only the markup, which is the same in every colour scheme and width.
ABOUT_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]


def faults_of(page):
    """Serious and critical faults: in light colours on a desktop, and in dark ones at 375 px."""
    size = page.viewport_size
    page.evaluate(AXE_SCRIPT)
    page.emulate_media(color_scheme="light")
    page.set_viewport_size({"width": 1280, "height": 800})
    faults = page.evaluate(RUN, {})
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 375, "height": 667})
    faults += [f"dark phone: {fault}" for fault in page.evaluate(RUN, {"runOnly": ABOUT_LOOKS})]
    if (overhang := page.evaluate(OVERHANG)) > 0:
        faults.append(f"scrolls sideways by {overhang} px")
    page.set_viewport_size(size)
    return faults
