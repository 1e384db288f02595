/** The last part of a path from any system. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** What follows a folder in a path, with its separator, or undefined if the path lies outside. */
function restOf(path: string, folder: string): string | undefined {
  // The root of a drive ends in a separator.
  const start = folder.replace(/[\\/]$/, "");
  const rest = path.slice(start.length);
  return path.startsWith(start) && /^($|[\\/])/.test(rest) ? rest : undefined;
}

/** A path from the name of the chat's folder on, or whole if it lies outside. */
export function fromFolder(path: string, folder: string): string {
  const rest = restOf(path, folder);
  return rest === undefined || folder === "/" ? path : baseName(folder) + rest;
}

/** A path as it is inside the chat's folder, or whole if it lies outside. */
export function inFolder(path: string, folder: string): string {
  return path === folder ? baseName(folder) : (restOf(path, folder)?.slice(1) ?? path);
}

export function parentOf(path: string): string {
  return path.replace(/[\\/][^\\/]*$/, "");
}
