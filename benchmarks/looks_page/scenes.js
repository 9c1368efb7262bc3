// Two readings of a glTF file, each as a list of plain meshes in world space that show base colour plus glow.
import * as THREE from "three";
import { toTrianglesDrawMode } from "addons/utils/BufferGeometryUtils.js";

const TRIANGLES = 4, STRIP = 5, FAN = 6;
const NEAREST = 9728;
const MOST_TEXTURES = 16;
const CLEAREST_GLASS = 0.25;

// Mipmaps would blur an atlas and its sources unequally, so both sides sample the full-size picture.
function sharp(texture) {
  if (!texture) return null;
  texture.generateMipmaps = false;
  texture.minFilter = texture.magFilter;
  return texture;
}

// A copy of the geometry with its vertices where `place` puts them.
function placed(geometry, place, mirrored) {
  const copy = new THREE.BufferGeometry(), count = geometry.attributes.position.count;
  const positions = new Float32Array(3 * count), point = new THREE.Vector3();
  for (let i = 0; i < count; i++) place(i, point).toArray(positions, 3 * i);
  copy.setAttribute("position", new THREE.BufferAttribute(positions, 3));
  copy.setAttribute("normal", new THREE.BufferAttribute(new Float32Array(3 * count).fill(1), 3));
  for (const name of ["uv", "uv1", "uv2", "uv3", "color"]) {
    if (geometry.attributes[name]) copy.setAttribute(name, geometry.attributes[name]);
  }
  const indices = geometry.index ? Array.from(geometry.index.array) : [...Array(count).keys()];
  copy.setIndex(mirrored ? indices.reverse() : indices);
  return copy;
}

// What three.js makes of the file with no clip: rest pose, default morph weights, every instance.
export function asAuthored(gltf) {
  const meshes = [];
  gltf.scene.updateMatrixWorld(true);
  gltf.scene.traverseVisible((object) => {
    if (!object.isMesh || !object.geometry.attributes.position) return;
    const from = object.material, transmission = from.transmission ?? 0;
    const material = new THREE.MeshLambertMaterial({
      color: from.color, map: sharp(from.map), vertexColors: from.vertexColors, side: from.side,
      emissive: from.emissive ?? 0, emissiveIntensity: from.emissiveIntensity ?? 1, emissiveMap: sharp(from.emissiveMap),
      alphaTest: from.alphaTest, transparent: from.transparent || transmission > 0,
      opacity: from.opacity * (1 - (1 - CLEAREST_GLASS) * transmission),
    });
    if (material.transparent) material.depthWrite = false;
    for (let copy = 0; copy < (object.isInstancedMesh ? object.count : 1); copy++) {
      const world = new THREE.Matrix4();
      if (object.isInstancedMesh) object.getMatrixAt(copy, world);
      world.premultiply(object.matrixWorld);
      const place = (i, point) => object.getVertexPosition(i, point).applyMatrix4(world);
      meshes.push(...layers(placed(object.geometry, place, world.determinant() < 0), material));
    }
  });
  return meshes;
}

// Exporters mark whole characters as blended. Their solid texels must still hide what lies behind them.
function layers(geometry, material) {
  if (!material.transparent) return [new THREE.Mesh(geometry, material)];
  const solid = material.clone();
  Object.assign(solid, { transparent: false, depthWrite: true, alphaTest: 0.95 });
  material.depthFunc = THREE.LessDepth;
  return [new THREE.Mesh(geometry, solid), new THREE.Mesh(geometry, material)];
}

// The parts in the engine's order: depth first, a node's own before its children's.
function* parts(json) {
  const nodes = json.nodes ?? [], children = new Set(nodes.flatMap((node) => node.children ?? []));
  const scene = json.scenes?.[json.scene ?? 0];
  function* below(index, above) {
    const node = nodes[index], world = new THREE.Matrix4();
    if (node.matrix) world.fromArray(node.matrix);
    else world.compose(
      new THREE.Vector3(...(node.translation ?? [0, 0, 0])),
      new THREE.Quaternion(...(node.rotation ?? [0, 0, 0, 1])),
      new THREE.Vector3(...(node.scale ?? [1, 1, 1])),
    );
    world.premultiply(above);
    for (const primitive of json.meshes?.[node.mesh]?.primitives ?? []) {
      yield { primitive, world: node.skin === undefined ? world : new THREE.Matrix4() };
    }
    for (const child of node.children ?? []) yield* below(child, world);
  }
  const roots = scene ? scene.nodes ?? [] : [...nodes.keys()].filter((index) => !children.has(index));
  for (const root of roots) yield* below(root, new THREE.Matrix4());
}

async function engineTexture(parser, use, taken) {
  const entry = parser.json.textures?.[use?.index], image = parser.json.images?.[entry?.source];
  // A .gltf never loads as it is; it is drawn as if it had only been packed.
  const packed = parser.extensions.KHR_binary_glTF !== undefined;
  const png = image?.mimeType === "image/png" || (!packed && /^data:image\/png|\.png$/i.test(image?.uri ?? ""));
  if (!png || (packed && image.uri !== undefined)) return null;
  const key = `${entry.source} ${entry.sampler}`;
  if (!taken.has(key) && taken.size < MOST_TEXTURES) {
    const texture = (await parser.getDependency("texture", use.index))?.clone() ?? null;
    if (texture) {
      texture.offset.set(0, 0);
      texture.repeat.set(1, 1);
      const nearest = parser.json.samplers?.[entry.sampler]?.magFilter === NEAREST;
      const magFilter = nearest ? THREE.NearestFilter : THREE.LinearFilter;
      Object.assign(texture, { rotation: 0, channel: 0, colorSpace: THREE.SRGBColorSpace, magFilter });
    }
    taken.set(key, sharp(texture));
  }
  return taken.get(key) ?? null;
}

async function engineMaterial(parser, primitive, newest, taken) {
  const entry = parser.json.materials?.[primitive.material], surface = entry?.pbrMetallicRoughness ?? {};
  const [red, green, blue, alpha] = surface.baseColorFactor ?? (entry ? [1, 1, 1, 1] : [0.8, 0.8, 0.8, 1]);
  const material = new THREE.MeshLambertMaterial({
    color: new THREE.Color(red, green, blue), map: await engineTexture(parser, surface.baseColorTexture, taken),
  });
  if (!newest) return material;
  material.vertexColors = "COLOR_0" in primitive.attributes;
  material.emissive.fromArray(entry?.emissiveFactor ?? [0, 0, 0]);
  material.emissiveIntensity = entry?.extensions?.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
  material.emissiveMap = await engineTexture(parser, entry?.emissiveTexture, taken);
  const mode = entry?.alphaMode ?? "OPAQUE";
  if (mode === "OPAQUE") return material;
  material.opacity = alpha;
  if (entry.doubleSided) material.side = THREE.DoubleSide;
  const blended = { transparent: true, depthWrite: false };
  return Object.assign(material, mode === "MASK" ? { alphaTest: entry.alphaCutoff ?? 0.5 } : blended);
}

// What the engine's manual says of the file, taken to load. three.js only decodes the arrays and pictures.
export async function asEngine({ parser }, target) {
  const newest = target === "rocco-next", meshes = [], taken = new Map();
  let material;
  for (const { primitive, world } of parts(parser.json)) {
    const mode = primitive.mode ?? TRIANGLES;
    if (mode < TRIANGLES || !("POSITION" in primitive.attributes)) continue;
    let [geometry] = await parser.loadGeometries([primitive]);
    if (mode === STRIP) geometry = toTrianglesDrawMode(geometry, THREE.TriangleStripDrawMode);
    if (mode === FAN) geometry = toTrianglesDrawMode(geometry, THREE.TriangleFanDrawMode);
    if (newest || !material) material = await engineMaterial(parser, primitive, newest, taken);
    const place = (i, point) => point.fromBufferAttribute(geometry.attributes.position, i).applyMatrix4(world);
    meshes.push(...layers(placed(geometry, place, world.determinant() < 0), material));
  }
  return meshes;
}
