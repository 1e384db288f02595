// This script runs in osascript. It prints the phrases that Vision finds in a picture, as JSON.
ObjC.import("Foundation");
ObjC.import("Vision");

// Vision refuses a language that it does not know, so each wanted one is matched with its list.
function chooseLanguages(request, wanted) {
  const supported = ObjC.deepUnwrap(request.supportedRecognitionLanguagesAndReturnError(null));
  const base = (tag) => tag.split("-")[0];
  const chosen = wanted.flatMap((tag) => supported.filter((known) => base(known) === base(tag)));
  return [...new Set(chosen)];
}

function run([path, width, height, languages]) {
  const request = $.VNRecognizeTextRequest.alloc.init;
  // Level 0 is the accurate one.
  request.recognitionLevel = 0;
  request.recognitionLanguages = $(chooseLanguages(request, languages.split(",")));
  request.automaticallyDetectsLanguage = true;
  const handler = $.VNImageRequestHandler.alloc.initWithURLOptions($.NSURL.fileURLWithPath(path), $({}));
  if (!handler.performRequestsError($([request]), null)) {
    throw new Error("Vision could not read the picture");
  }
  const words = [];
  for (const observation of request.results.js ?? []) {
    // The box is in fractions of the picture, from its bottom left.
    const { origin, size } = observation.boundingBox;
    for (const candidate of observation.topCandidates(1).js) {
      words.push({
        Text: candidate.string.js,
        Left: origin.x * width,
        Top: (1 - origin.y - size.height) * height,
        Width: size.width * width,
        Height: size.height * height,
        // Vision gives 0.3 or 0.5 to much that it reads rightly, so its scale is moved to the upper part.
        Confidence: 0.6 + 0.4 * candidate.confidence,
      });
    }
  }
  return JSON.stringify(words);
}
