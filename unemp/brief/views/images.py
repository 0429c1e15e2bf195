"""The pictures of a brief, which the page embeds and the mail attaches."""

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from PIL import Image as Pillow

from unemp.errors import SettingsError

LOGO_HEIGHT, LOGO_WIDTH = 32, 160  # the most that it takes on the page, in pixels
MOST_LOGO_BYTES = 1_000_000


@dataclass(frozen=True, slots=True)
class Image:
    content: bytes
    subtype: str  # of its media type, such as png
    width: int  # as shown; Outlook takes a size only from attributes
    height: int

    @property
    def data_uri(self) -> str:
        return f"data:image/{self.subtype};base64,{b64encode(self.content).decode()}"


def read_logo(path: Path) -> Image:
    remedy = "Set `logo` to a PNG, JPEG or GIF file of under 1 MB, which mail clients can show."
    try:
        if path.stat().st_size > MOST_LOGO_BYTES:
            raise SettingsError(f"The logo {path} is too large. {remedy}")
        content = path.read_bytes()
        with Pillow.open(BytesIO(content), formats=("PNG", "JPEG", "GIF")) as picture:
            subtype, (width, height) = str(picture.format).lower(), picture.size
    except (OSError, Pillow.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or "it is no such picture"
        raise SettingsError(f"The logo {path} cannot be read: {cause}. {remedy}") from None
    scale = min(LOGO_HEIGHT / height, LOGO_WIDTH / width)
    subtype = "jpeg" if subtype == "mpo" else subtype  # a phone's JPEG with extra frames
    return Image(content, subtype, max(round(width * scale), 1), max(round(height * scale), 1))
