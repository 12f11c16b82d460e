// The graph as a picture that stands alone: a copy of what the page draws, with its styles written into it.

import { download } from "./download";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
/** Browsers draw nothing on a canvas much larger than this. */
const MAX_PIXELS = 16_000_000;
const MAX_SIDE = 16_000;
const SHAPE_STYLES: string[] = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "opacity"];
const TEXT_STYLES: string[] = ["fill", "font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];
/** XML has no way to write these. */
const UNWRITABLE = /[\p{Cc}\ufffe\uffff]/gu;

/** Saves an SVG or a PNG, as the name says. */
export async function savePicture(name: string, width: number, height: number): Promise<void> {
  const svg: string = draw(width, height);
  download(name, name.endsWith(".png") ? await paint(svg) : svg);
}

async function paint(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale: number = Math.min(2, Math.sqrt(MAX_PIXELS / image.width / image.height), MAX_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

function draw(graphWidth: number, graphHeight: number): string {
  const [width, height]: number[] = [graphWidth, graphHeight].map((side: number): number => Math.ceil(side) + 2 * MARGIN);
  const copy = (original: Element): Element => {
    const { localName, children, textContent } = original;
    const style: CSSStyleDeclaration = getComputedStyle(original);
    const attributes: Record<string, unknown> = {};
    for (const { name, value } of original.attributes) {
      if (/^(d|x|y|r|rx|width|height|transform)$/.test(name)) attributes[name] = value;
    }
    for (const name of localName === "text" ? TEXT_STYLES : localName === "g" ? [] : SHAPE_STYLES) {
      const value: string = style.getPropertyValue(name);
      attributes[name] = name === "fill" || name === "stroke" ? plain(value) : value;
    }
    return element(localName, attributes, localName === "text" ? [`${textContent}`.replace(UNWRITABLE, "\ufffd")] : [...children].map(copy));
  };
  const shapes: Element[] = [...document.querySelectorAll(".graph .canvas > g > *")].map(copy);
  const fill: string = plain(getComputedStyle(document.querySelector(".graph") ?? document.body).backgroundColor);
  const paper: Element = element("rect", { x: -MARGIN, y: -MARGIN, width, height, fill }, []);
  const picture: Element = element("svg", { width, height, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` }, [paper, ...shapes]);
  return new XMLSerializer().serializeToString(picture);
}

function element(name: string, attributes: Record<string, unknown>, children: (Node | string)[]): Element {
  const made: Element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, `${value}`);
  made.append(...children);
  return made;
}

/** Browsers give a mixed colour as `color(srgb …)`, which drawing programs do not read. */
function plain(colour: string): string {
  if (colour === "rgba(0, 0, 0, 0)") return "none";
  const [, channels, alpha] = /^color\(srgb ([^/)]+)(?:\/ (.+))?\)$/.exec(colour) ?? [];
  if (!channels) return colour;
  const bytes: number[] = channels.trim().split(" ").map((channel: string): number => Math.round(255 * Number(channel)));
  return alpha ? `rgba(${bytes},${alpha})` : `rgb(${bytes})`;
}
