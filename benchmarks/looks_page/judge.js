// Takes jobs from the server one by one, and sends back each drawing as raw RGBA: a grid of views from all round.
import * as THREE from "three";
import { DRACOLoader } from "addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "addons/loaders/KTX2Loader.js";
import { MeshoptDecoder } from "addons/libs/meshopt_decoder.module.js";
import { asPlayed, namesOf } from "./played.js";
import { asAuthored, asEngine } from "./scenes.js";

const LIBRARIES = "./node_modules/three/examples/jsm/libs/";
const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: false, preserveDrawingBuffer: true });
renderer.autoClear = false;
renderer.setClearColor(0x000000, 0);
const manager = new THREE.LoadingManager();
const loader = new GLTFLoader(manager)
  .setDRACOLoader(new DRACOLoader().setDecoderPath(`${LIBRARIES}draco/gltf/`).setWorkerLimit(1))
  .setKTX2Loader(new KTX2Loader().setTranscoderPath(`${LIBRARIES}basis/`).setWorkerLimit(1).detectSupport(renderer))
  .setMeshoptDecoder(MeshoptDecoder);

function sphereAround(meshes) {
  const box = new THREE.Box3(), point = new THREE.Vector3();
  const visit = (use) => {
    for (const { geometry } of meshes) {
      for (const i of geometry.index.array) use(point.fromBufferAttribute(geometry.attributes.position, i));
    }
  };
  visit((corner) => box.expandByPoint(corner));
  const sphere = new THREE.Sphere(box.getCenter(new THREE.Vector3()), 0);
  visit((corner) => (sphere.radius = Math.max(sphere.radius, corner.distanceTo(sphere.center))));
  return sphere;
}

// `prepare(view)` gives the sphere that the view frames.
function drawViews(scene, prepare, { directions, columns, tile }) {
  const rows = Math.ceil(directions.length / columns), width = columns * tile, height = rows * tile;
  if (renderer.domElement.width !== width || renderer.domElement.height !== height) renderer.setSize(width, height);
  renderer.clear();
  directions.forEach((direction, index) => {
    const { center, radius } = prepare(index), reach = 1.03 * radius;
    const camera = new THREE.OrthographicCamera(-reach, reach, reach, -reach, radius, 5 * radius);
    camera.position.fromArray(direction).multiplyScalar(3 * radius).add(center);
    camera.lookAt(center);
    renderer.setViewport((index % columns) * tile, (rows - 1 - Math.floor(index / columns)) * tile, tile, tile);
    renderer.render(scene, camera);
  });
  const gl = renderer.getContext(), pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

function draw(meshes, sphere, job) {
  // Lambert's law divides by pi, so this light shows the base colour as it is.
  const scene = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, Math.PI));
  meshes.forEach((mesh, index) => {
    if (!mesh.material.transparent) mesh.renderOrder = index;
    scene.add(mesh);
  });
  const pixels = drawViews(scene, () => sphere, job);
  // Materials are not disposed of: that would drop their programs, which are slow to compile.
  for (const { geometry, material } of meshes) {
    for (const held of [geometry, material.map, material.emissiveMap]) held?.dispose();
  }
  return pixels;
}

async function load(url) {
  const missing = [];
  manager.onError = (name) => missing.push(name);
  const gltf = await loader.loadAsync(url);
  if (missing.length) throw new Error(`cannot read ${missing[0].slice(-80)}`);
  if (gltf.parser.json.extensionsUsed?.includes("KHR_materials_pbrSpecularGlossiness")) {
    throw new Error("three.js does not draw specular-glossiness materials");
  }
  return gltf;
}

async function playedDrawings(job) {
  const files = [await loader.loadAsync(job.source), await loader.loadAsync(job.result)], spheres = [];
  if (namesOf(files[0]) !== namesOf(files[1])) throw new Error("its nodes or clips are not the source's");
  return new Blob(files.map(asPlayed).map(({ scene, pose, sphere, dispose }) => {
    const prepare = (view) => (pose(view, job.directions.length), (spheres[view] ??= sphere()));
    const pixels = drawViews(scene, prepare, job);
    dispose();
    return pixels;
  }));
}

async function drawings(job) {
  if (job.target === "web") return playedDrawings(job);
  const source = await load(job.source), authored = asAuthored(source), sphere = sphereAround(authored);
  if (!(sphere.radius > 0)) throw new Error("it has no triangles");
  return new Blob([
    draw(authored, sphere, job),
    draw(await asEngine(source, job.target), sphere, job),
    draw(await asEngine(await load(job.result), job.target), sphere, job),
  ]);
}

for (;;) {
  const job = await (await fetch("/job")).json();
  await drawings(job).then(
    (body) => fetch("/drawn", { method: "POST", body }),
    (error) => fetch("/failed", { method: "POST", body: String(error?.message ?? error) }),
  );
}
