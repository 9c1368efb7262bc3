# Pip walks from the meadow to the village to the woods; Space moves on.
# This shows how a rocco game names its packs. It has not been compiled, and its
# header's paths must point at your copy of the engine.
app [init, launch, loaded, step, view] { pf: platform "rocco/platform/main.roc", mesh: "rocco/packages/mesh/main.roc" }

import mesh.Mesh
import pf.Vocabulary exposing [Command, Manifest]
import pf.Draw
import pf.Key
import pf.Launch
import pf.Light
import pf.Scene

Model : { place : Str, stale : List(Str), pip : U32 }

hero = "pip"

dusk = "sky/dusk"

enter_meadow = Load({ pack: "meadow", assets: [hero, "apple_tree", "toadstool", "daisy", "sky/meadow", "sound/birds", "sound/step", "sound/pickup"] })

enter_village = Load({ pack: "village", assets: [hero, "cottage", "fence", "barrel", "lantern", "apple_tree", dusk, "sound/lullaby", "sound/step"] })

enter_woods = Load({ pack: "woods", assets: [hero, "pine", "toadstool", "lantern", "snail", "crystal", dusk, "sound/crickets"] })

launch = |_config| { ..Launch.default, capacity: { ..Launch.default.capacity, meshes: 32 } }

init = |_config| { model: { place: "meadow", stale: [], pip: 0 }, commands: [enter_meadow] }

# The old pack is unloaded a step later, so that no frame draws a stale id.
loaded : Model, Str, Manifest -> Model
loaded = |model, pack, manifest| {
	stale = if (pack == model.place) [] else [model.place]
	{ place: pack, stale, pip: Mesh.resolve(manifest, hero) }
}

step = |model, input, _results, _dt| {
	onward = match model.place {
		"meadow" => enter_village
		"village" => enter_woods
		_ => enter_meadow
	}
	loads = if (Key.pressed(input, Space)) [onward] else []
	{ model: { ..model, stale: [] }, commands: model.stale.map(|pack| Unload(pack)).concat(loads) }
}

# A Scene has no light of its own: without these two, Pip would draw black.
view = |model| {
	nodes = [
		Light(Light.ambient({ r: 0.3, g: 0.32, b: 0.38 })),
		Light(Light.sun({ x: -0.3, y: -0.8, z: -0.52 }, { r: 3.6, g: 3.4, b: 3.0 })),
		Draw({ ..Draw.default, id: 1, mesh: model.pip }),
	]
	{ ..Scene.empty, nodes }
}
