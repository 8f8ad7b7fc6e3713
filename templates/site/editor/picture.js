// Opens the club's picture, with the limits of pbm/club/map_picture.py.
import { say } from "settings";

const MOST_MEGAPIXELS = 85;
// How a PNG and a JPEG begin. A browser shows other formats too, whatever the file is called.
const SIGNATURES = ["137,80", "255,216"];

/** Throws an error whose message is for the GM. */
export async function openPicture(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  const loads = new Promise((resolve) => {
    image.onload = () => resolve(true);
    image.onerror = () => resolve(false);
  });
  const start = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join();
  if (!(SIGNATURES.includes(start) && (await loads))) throw new Error(say("picture_unreadable"));
  const { naturalWidth: width, naturalHeight: height } = image;
  if (width * height > MOST_MEGAPIXELS * 1e6) throw new Error(say("picture_too_large", { most: MOST_MEGAPIXELS }));
  return { name: file.name, url: image.src, width, height };
}

export const fileOf = ({ name, base64 }) => new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name);
