// node optimize.js OUT FILE...
// In one process, what this does to each file:
//   gltf-transform optimize --compress quantize --texture-compress webp --simplify false --join false --flatten false
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { Logger, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import * as steps from "@gltf-transform/functions";
import draco from "draco3dgltf";
import { ready, resample } from "keyframe-resample";
import { MeshoptDecoder } from "meshoptimizer";
import sharp from "sharp";

const [out, ...files] = process.argv.slice(2);
const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.SILENT))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ "draco3d.decoder": await draco.createDecoderModule(), "meshopt.decoder": MeshoptDecoder });

async function optimize(file) {
  const document = await io.read(file);
  for (const name of ["KHR_draco_mesh_compression", "EXT_meshopt_compression"]) document.disposeExtension(name);
  await document.transform(
    steps.dedup(),
    steps.instance(),
    steps.palette(),
    steps.weld(),
    steps.resample({ ready, resample }),
    steps.prune({ keepAttributes: false, keepIndices: false, keepLeaves: false, keepSolidTextures: false }),
    steps.sparse(),
    steps.textureCompress({ encoder: sharp, resize: [2048, 2048], targetFormat: "webp" }),
    steps.quantize(),
    steps.unpartition(),
  );
  await io.write(join(out, basename(file)), document);
}

// Several files at once, so that pictures are encoded on the other cores meanwhile.
await Promise.all(Array.from({ length: availableParallelism() }, async () => {
  for (let file; (file = files.shift()); ) await optimize(file);
}));
