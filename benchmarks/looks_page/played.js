// A file as a game draws it: its own materials under lights, and in each view another instant of its clips.
import * as THREE from "three";

const SKY = ["#fff", "#86a0c8", "#403020"];

// Something for metal to mirror, which shows a fault in the normals or in their map.
function surroundings() {
  const canvas = new OffscreenCanvas(64, 32), paint = canvas.getContext("2d");
  const shades = paint.createLinearGradient(0, 0, 0, 32);
  SKY.forEach((colour, index) => shades.addColorStop(index / (SKY.length - 1), colour));
  paint.fillStyle = shades;
  paint.fillRect(0, 0, 64, 32);
  return Object.assign(new THREE.CanvasTexture(canvas), {
    mapping: THREE.EquirectangularReflectionMapping, colorSpace: THREE.SRGBColorSpace,
  });
}

const environment = surroundings();

export function namesOf({ scene, animations }) {
  const nodes = [], places = new Map();
  scene.traverse((node) => {
    places.set(node.uuid, nodes.length);
    nodes.push([node.name, node.type, node.material?.name, node.userData, node.matrix.elements]);
  });
  // A track calls a node with no name by an id that is new at each load.
  const trackName = ({ name }) => name.replace(/^[^.]*/, (node) => places.get(node) ?? node);
  return JSON.stringify([nodes, animations.map((clip) => [clip.name, clip.duration, clip.tracks.map(trackName)])]);
}

// `pose(view, views)` moves the model. The first view is at rest.
export function asPlayed({ scene: model, animations }) {
  const sun = new THREE.DirectionalLight(0xffffff, 2), mixer = new THREE.AnimationMixer(model);
  sun.position.set(0.4, 0.8, 0.45);
  const scene = Object.assign(new THREE.Scene().add(sun, model), { environment });
  model.traverse((node) => (node.frustumCulled = false));
  const pose = (view, views) => {
    mixer.stopAllAction();
    const clip = view && animations[Math.floor(((view - 1) * animations.length) / (views - 1))];
    if (clip) {
      mixer.clipAction(clip).play();
      mixer.setTime(clip.duration * ((view * 0.382) % 1));
    }
    scene.updateMatrixWorld(true);
  };
  const dispose = () => model.traverse(({ geometry, material }) => {
    for (const held of [geometry, ...Object.values(material ?? {}).filter((each) => each?.isTexture)]) held?.dispose();
  });
  return { scene, pose, dispose, sphere: () => new THREE.Box3().setFromObject(model, true).getBoundingSphere(new THREE.Sphere()) };
}
