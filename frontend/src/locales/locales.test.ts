import { expect, test } from "vitest";
import { languages } from ".";

type Sentences = Record<string, string>;
const folders = {
  own: import.meta.glob<Sentences>("./*.json", { eager: true, import: "default" }),
  backend: import.meta.glob<Sentences>("../../../backend/platform/locale/*.json", { eager: true, import: "default" }),
};
const plural = /_(zero|one|two|few|many|other)$/;
const blanksOf = (text = "") =>
  [...new Set(text.match(/\{\{\w+\}\}/g))].filter((blank) => blank !== "{{count}}").sort();

for (const [folder, files] of Object.entries(folders)) {
  const of = (language: string) =>
    Object.entries(files).find(([path]) => path.endsWith(`/${language}.json`))?.[1] ?? {};
  const english = of("en");
  test.each(Object.keys(languages))(
    `%s has every ${folder} sentence, with the same blanks, and no other`,
    (language) => {
      const forms = new Intl.PluralRules(language).resolvedOptions().pluralCategories;
      const wanted = Object.keys(english).flatMap((key) =>
        plural.test(key)
          ? [key.endsWith("_zero") ? key : [], forms.map((form) => key.replace(plural, `_${form}`))].flat()
          : key,
      );
      const sentences = of(language);
      expect(Object.keys(sentences).sort()).toEqual([...new Set(wanted)].sort());
      for (const [key, text] of Object.entries(sentences)) {
        expect(blanksOf(text), key).toEqual(blanksOf(english[key] ?? english[key.replace(plural, "_other")]));
        expect(text.trim(), key).not.toBe("");
      }
    },
  );
}
