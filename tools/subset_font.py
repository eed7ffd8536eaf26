"""Make the maths font that HTML pages embed, from STIX Two Math.

    python tools/subset_font.py PATH/TO/STIXTwoMath-Regular.otf

Any build of the font that keeps its MATH table will do, such as the one in the npm package
@fontsource/stix-two-math. Needs fonttools[woff].
"""

import argparse
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

TARGET = Path(__file__).parents[1] / "mlexam" / "templates" / "font" / "maths.woff2"
RANGES = [
    (0x20, 0x7E),  # ASCII
    (0xA0, 0xFF),  # Latin-1
    (0x2C6, 0x2DC),  # accents
    (0x300, 0x30C),  # combining accents
    (0x391, 0x3C9),  # Greek
    (0x2070, 0x209C),  # superscripts and subscripts, for figures
    (0x1D400, 0x1D467),  # bold and italic
    (0x1D468, 0x1D49B),  # bold italic
    (0x1D49C, 0x1D4B5),  # script capitals
    (0x1D538, 0x1D550),  # double-struck capitals
    (0x1D6A8, 0x1D71B),  # bold and italic Greek
    (0x1D736, 0x1D755),  # bold italic Greek
    (0x1D7CE, 0x1D7D9),  # bold digits, and double-struck 0 and 1
]
SYMBOLS = (
    "ıŷȳϑϕϵᵀᵢⱼ–—‘’“”‖…′″‴‾\u0332\u0338\u20d7ℂℎℓℕℙℚℝℤℬℰℱℋℐℒℳℛ𝖳"
    "←↑→↓↔↦⇐⇒⇔⟵⟶⟸⟹⟺∀∂∃∅∇∈∉∏∑−∓∖∗∘∙√∝∞∠∣∥∧∨∩∪∫∼≃≅≈≔≠≡≤≥≪≫⊂⊃⊆⊇⊕⊗⊙⊤⊥⋂⋃⋅⋆⋮⋯⋱"
    "⌈⌉⌊⌋⟨⟩⟂⏞⏟✓"
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Subset STIX Two Math for mlexam's HTML.")
    parser.add_argument("font", type=Path)
    font = TTFont(parser.parse_args().font, recalcTimestamp=False)
    if "MATH" not in font:
        parser.error("this font has no MATH table, so its brackets could not stretch")
    subsetter = subset.Subsetter(subset.Options(hinting=False, name_IDs=["*"]))
    codes = [code for first, last in RANGES for code in range(first, last + 1)]
    subsetter.populate(unicodes=codes, text=SYMBOLS)
    subsetter.subset(font)
    font.flavor = "woff2"
    font.save(TARGET)


if __name__ == "__main__":
    main()
