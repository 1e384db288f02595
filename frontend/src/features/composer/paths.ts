/** The last part of a path from any system. */
export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** A path from the name of the chat's folder on, or whole if it lies outside. */
export function fromFolder(path: string, folder: string): string {
  const rest = path.slice(folder.length);
  return path.startsWith(folder) && /^($|[\\/])/.test(rest) ? folderName(folder) + rest : path;
}

/** A path as it is inside the chat's folder, or whole if it lies outside. */
export function inFolder(path: string, folder: string): string {
  if (path === folder) return folderName(folder);
  return path.startsWith(folder) && /^[\\/]/.test(path.slice(folder.length)) ? path.slice(folder.length + 1) : path;
}

export function parentOf(path: string): string {
  return path.replace(/[\\/][^\\/]*$/, "");
}
