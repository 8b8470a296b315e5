"""Attempts at the exercises of lesson 06. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

LINE = "k = (a[1] - p[1]) / (a[0] - p[0])\nb = p[1] - k * p[0]\nreturn k, b"
RIGHT["line_through(p, a)"] = [
    LINE,
    "return np.polyfit([p[0], a[0]], [p[1], a[1]], 1)",
    LINE.replace("(a[1] - p[1]) / (a[0] - p[0])", "Fraction(a[1] - p[1]) / Fraction(a[0] - p[0])"),
    "return np.linalg.solve([[p[0], 1], [a[0], 1]], [p[1], a[1]])",
]
WRONG["line_through(p, a)"] = {
    "b first": (LINE.replace("k, b", "b, k"), "k comes first, and then b."),
    "slope upside down": (
        LINE.replace("(a[1] - p[1]) / (a[0] - p[0])", "(a[0] - p[0]) / (a[1] - p[1] or 1)"),
        "",
    ),
    "sign of b": (LINE.replace("- k", "+ k"), "The slope is right, but b is not."),
    "floor": (LINE.replace(" / ", " // "), "Divide with /, because // rounds down."),
    "b is y": (LINE.replace(" - k * p[0]", ""), "The slope is right, but b is not."),
    "divides by x": (LINE.replace("p[1] - k * p[0]", "p[0] * (p[1] / p[0] - k)"), ""),
    "always rising": (LINE.replace("k = (", "k = abs("), ""),
    "rounds": (LINE.replace("k, b", "round(k, 3), round(b, 3)"), ""),
    "no negative coordinates": ("p, a = np.abs(p).tolist(), np.abs(a).tolist()\n" + LINE, ""),
}

ROUTE = "return [s + t * (e - s) for s, e in zip(start, end)]"
RIGHT["my_route(start, end, t)"] = [
    ROUTE,
    "return np.array(start) * (1 - t) + np.array(end) * t",
    "return (s + t * (e - s) for s, e in zip(start, end))",
    ROUTE.replace("(e - s)", "(e - s) + 80 * np.sin(np.pi * t)"),
    ROUTE.replace("t * ", "t**2 * "),
    ROUTE.replace("[s + t * (e - s)", "[round(s + t * (e - s))"),
    "x, y = (s + t * (e - s) for s, e in zip(start, end))\n"
    "return x + 60 * t * np.sin(6 * np.pi * t), y + 400 * t * (1 - t)",
]
WRONG["my_route(start, end, t)"] = {
    "backwards": (ROUTE.replace("start, end", "end, start"), ""),
    "no start": (ROUTE.replace("s + t", "t"), "Add the change to the start"),
    "whole tuples": ("return start + t * (end - start)", "Tuples cannot do arithmetic."),
    "adds the end": (ROUTE.replace("(e - s)", "e"), ""),
    "sign": (ROUTE.replace("e - s", "s - e"), ""),
    "jumps": ("return start if t < 1 else end", ""),
    "only x": (ROUTE + "[0]", ""),
    "the pile written in": ("from cardlab.pictures.deal import PILE as start\n" + ROUTE, ""),
    "by the slope": (
        "k = (end[1] - start[1]) / (end[0] - start[0])\n"
        "y = start[1] + t * (end[1] - start[1])\n"
        "return start[0] + (y - start[1]) / k, y",
        "",
        "(400, 80), 0) raised ZeroDivisionError",
    ),
    "never negative": (ROUTE.replace("[s + t * (e - s)", "[abs(s + t * (e - s))"), ""),
    "three numbers": (ROUTE + " + [0]", ""),
}

T = "(frame - start) / flight"
RIGHT["progress(frame, start, flight)"] = [
    f"return min(1, max(0, {T}))",
    f"return np.clip({T}, 0, 1)",
    "return np.interp(frame, [start, start + flight], [0, 1])",
    "return Fraction(sorted([0, frame - start, flight])[1], flight)",
]
WRONG["progress(frame, start, flight)"] = {
    "unmended": (f"return {T}", "t must never be below 0 or above 1."),
    "no top": (f"return max(0, {T})", "After the card arrives, t must stay at 1."),
    "no bottom": (f"return min(1, {T})", "Before the card leaves, t must be 0."),
    "min and max swapped": (f"return max(1, min(0, {T}))", ""),
    "floor": (
        "return min(1, max(0, (frame - start) // flight))",
        "t is rounded down, so the card jumps.",
    ),
    "None outside": (
        f"if start <= frame <= start + flight:\n    return {T}",
        "For this input, your function ends",
    ),
    "a frame early": (f"return 1 if frame >= start + flight - 1 else max(0, {T})", ""),
    "a frame late": (f"return 0 if frame <= start + 1 else min(1, {T})", ""),
    "rounds": (f"return round(min(1, max(0, {T})), 2)", ""),
    "nearly there is there": (f"return 1 if {T} > 0.95 else max(0, {T})", ""),
}

VIA = """a, b, u = (start, middle, 2 * t) if t < 0.5 else (middle, end, 2 * t - 1)
return [p + u * (q - p) for p, q in zip(a, b)]"""
RIGHT["by_way_of(start, middle, end, t)"] = [
    VIA,
    "return [np.interp(t, [0, 0.5, 1], values) for values in zip(start, middle, end)]",
]
WRONG["by_way_of(start, middle, end, t)"] = {
    "half speed": (
        VIA.replace("2 * t - 1", "t - 0.5").replace("2 * t", "t"),
        "Each line takes only half of the time, so the",
    ),
    "t itself": (VIA.replace("2 * t - 1", "t").replace("2 * t", "t"), "On each line, the fraction"),
    "no new start": (
        VIA.replace("2 * t - 1", "2 * t"),
        "On the second line, the fraction must start again",
    ),
    "straight": (
        VIA.replace("zip(a, b)", "zip(start, end)").replace("+ u", "+ t"),
        "It goes straight to the end, and misses the",
    ),
    "back at the middle at 1": (VIA.replace("2 * t - 1", "2 * t % 1"), ""),
    "nothing at a half": (
        "if t == 0.5:\n    return None\n" + VIA,
        "When t is exactly 0.5",
    ),
    "starts at 0": (VIA.replace("(start, middle", "((0, 0), middle"), ""),
    "whole pixels": (VIA.replace("p + u * (q - p)", "round(p + u * (q - p))"), ""),
}

RIGHT["frames_needed(cards, gap, flight)"] = [
    "return (cards - 1) * gap + flight + 1",
    "return 1 + max(i * gap + flight for i in range(cards))",
]
WRONG["frames_needed(cards, gap, flight)"] = {
    "no frame 0": (
        "return (cards - 1) * gap + flight",
        "That is the number of the last frame. Frame 0",
    ),
    "a gap too many": (
        "return cards * gap + flight + 1",
        "The last card is card number cards - 1.",
    ),
    "both": ("return cards * gap + flight", "The last card is card number cards - 1, and frame"),
    "fits the example": ("return cards * gap + flight - 3", ""),
    "no card waits for long": ("return (cards - 1) * min(gap, flight) + flight + 1", ""),
}

FLIGHT = """import matplotlib.pyplot as plt
from matplotlib.animation import ArtistAnimation, FuncAnimation
from matplotlib.transforms import Affine2D
figure, ax = plt.subplots(figsize=(1, 1))
ax.set(xlim=(0, 800), ylim=(0, 450), xticks=[], yticks=[])
back = np.zeros((4, 3, 3))
def edges(frame):
    t = 1 - abs(frame - 10) / 10
    x, y = np.array(start) * (1 - t) + np.array(end) * t
    return x - 30, x + 30, y - 40, y + 40
card = ax.imshow(back)
def move(frame):
    card.set_extent(edges(frame))
return FuncAnimation(figure, move, frames=21)"""
MOVE = "card.set_extent(edges(frame))"
THERE_AND_BACK = "1 - abs(frame - 10) / 10"
LIMITS = "xlim=(0, 800), ylim=(0, 450), "
REDRAW = f"ax.clear()\n    ax.imshow(back, extent=edges(frame))\n    ax.set({LIMITS})"
RIGHT["there_and_back(start, end)"] = [
    FLIGHT,
    FLIGHT.replace(MOVE, REDRAW),
    FLIGHT.replace(MOVE, f"{MOVE}\n    ax.plot(*end, 'o')\n    return [card]").replace(
        "frames=21", "range(21), blit=True"
    ),
    FLIGHT.replace("ax.imshow(back)", "ax.imshow(back, extent=(-9, 9, -9, 9))").replace(
        MOVE,
        "left, _, bottom, _ = edges(frame)\n"
        "    card.set_transform(Affine2D().translate(left + 30, bottom + 40) + ax.transData)",
    ),
    FLIGHT.split("card =")[0]
    + "return ArtistAnimation(figure, [[ax.imshow(back, extent=edges(i))] for i in range(21)])",
]
WRONG["there_and_back(start, end)"] = {
    "not returned": (FLIGHT.replace("return Func", "return None and Func"), "Nothing is returned."),
    "the figure": (FLIGHT.split("return Func")[0] + "return figure", "Return the FuncAnimation"),
    "20 frames": (FLIGHT.replace("=21", "=20"), "Frames 0 to 20 are 21", "has 20 frames"),
    "no end": (FLIGHT.replace("frames=21", "cache_frame_data=False"), "Give it frames=21."),
    "still": (FLIGHT.replace(MOVE, "edges(frame)"), "The card never moves."),
    "a new image each time": (
        FLIGHT.replace(MOVE, "ax.imshow(back, extent=edges(frame))"),
        "Call imshow once",
        "cards, not 1",
    ),
    "no limits": (FLIGHT.replace(LIMITS, ""), "Fix their range", "the axes move with the card"),
    "one way": (
        FLIGHT.replace(THERE_AND_BACK, "frame / 20"),
        "The card must reach the end in frame 10",
        "in frame 1 is at (388, 352), not (376, 344)",
    ),
    "flies on": (FLIGHT.replace(THERE_AND_BACK, "frame / 10"), "After frame 10, t must fall"),
    "backwards": (FLIGHT.replace("1 - abs", "abs"), "The card must begin at start."),
    "eased": (
        FLIGHT.replace(THERE_AND_BACK, "np.sin(frame * np.pi / 20)"),
        "The card must move in a straight line, at a steady speed.",
    ),
    "always the pile": (
        FLIGHT.replace("np.array(start)", "np.array([400, 360])"),
        "The card must begin at start.",
    ),
    "an error in a frame": (FLIGHT.replace("set_extent", "move_to"), "", "raised AttributeError"),
}
