"""Each case is a small game, with the files that it uses and the lines that fail worked out by hand."""

# ruff: noqa: E501 (one game a line)

import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.jobs.ship.plan import plan_ship
from asset_studio.jobs.ship.wording import warning_line
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.source.code import game_code, lines_naming_pack, packs_in_code
from asset_studio.project.source.js import reader
from asset_studio.project.source.js.reader import read_web_code
from asset_studio.project.source.usage import files_in_use
from tests.support.games import write_files

FILES = ("models/ship.glb", "models/rock.glb", "models/big/boss.glb", "sky/px.png", "sky/nx.png", "hit.ogg")
SHIP, ROCK, BOSS, PX, NX, HIT = FILES
MODELS = {SHIP, ROCK, BOSS}


def web_game(folder, code, root="public", files=FILES, keys=""):
    code = {"src/main.js": code} if isinstance(code, str) else code
    packs = f'target = "web"\nroot = "{root}"\n{keys}'
    write_files(folder, {"packs.toml": packs, **{f"{root}/{each}": b"" for each in files}, **code})
    return Project(locate(folder))


def faults(project, fails=True):
    return [(each.place, each.code) for each in game_code(project).findings() if each.fails == fails]


GOOD = [
    ("loader.load('models/ship.glb')", {SHIP}),
    ("loader.load('/models/ship.glb?v=2#x'); new Audio(`./hit.ogg`)", {SHIP, HIT}),
    ("loader.load('models/' + kind + '.glb')", MODELS),
    ("const url = `sky/${side}x.png`", {PX, NX}),
    ("const url = ['models', kind + '.glb'].join('/')", MODELS),
    ("loader.load(name + '.ogg')", {HIT}),
    ("const DIR = 'models/', KIND = 'ship'; loader.load(DIR + KIND + '.glb')", {SHIP}),
    ("let kind = 'ship'; on(() => { kind = pick() }); loader.load(`models/${kind}.glb`)", MODELS),
    ("const state = { kind: 'ship' }; loader.load(`models/${state.kind}.glb`)", MODELS),
    ("const kind = 'gone'; function f(kind) { loader.load(`models/${kind}.glb`) }", MODELS),
    ("loader.load(`${import.meta.env.BASE_URL}models/ship.glb`)", {SHIP}),
    ("loader.load(`${base}/models/ship.glb`)", {SHIP}),
    ("new CubeTextureLoader().setPath('sky/').load(['px.png', 'nx.png'])", {PX, NX}),
    ("const l = new GLTFLoader(); l.setPath('models/'); l.load('ship.glb'); l.setPath('models/big/'); l.load('boss.glb')", {SHIP, BOSS}),
    ("class A { constructor() { this.l = new GLTFLoader().setPath('models/') } go() { this.l.load('ship.glb') } }", {SHIP}),
    ("function go(l) { l.load('ship.glb') }\nother.setPath('models/')", {SHIP}),
    ("const l = new GLTFLoader(); l.path = 'models/'; l.load('ship.glb')", {SHIP}),
    ("const get = (file) => loader.load('models/' + file); get('ship.glb')", MODELS),
    ("class Store { load(f) { return this.l.load(this.dir + f) } }\nnew Store('models/').load('ship.glb')", {SHIP}),
    ("const all = { a: 'ship.glb' }; for (const k in all) put(BASE + all[k]); const BASE = 'models/'", MODELS),
    ("for (const k of ['ship', 'none']) { if (k === 'none') continue; loader.load(`models/${k}.glb`) }", MODELS),
    ("[{ d: 'models', f: 'ship.glb' }, { d: 'sky', f: 'px.png' }].forEach(e => loader.load(`${e.d}/${e.f}`))", {SHIP, PX}),
    ("import url from '../public/models/ship.glb?url'; import 'pkg/logo.png'", {SHIP}),
    ("new URL('../public/hit.ogg', import.meta.url)", {HIT}),
    ("import.meta.glob('../public/sky/*.{png,jpg}')", {PX, NX}),
    ("draco.setDecoderPath('/sky/')", {PX, NX}),
    ("el.innerHTML = `<img src=\"sky/px.png\"> ${n}`; el.style.background = 'url(sky/nx.png)'", {PX, NX}),
    ("// loader.load('models/gone.glb')\n/* 'models/ship.glb' */", set()),
    ("loader.load('https://cdn.example/models/gone.glb'); loader.load('//cdn.example/a.glb')", set()),
    ("const CDN = 'https://cdn.example/'; loader.load(CDN + 'models/gone.glb')", set()),
    ("new GLTFLoader().setPath('https://cdn.example/').load('gone.glb')", set()),
    ("const get = f => loader.load('https://cdn.example/' + f); get('models/gone.glb')", set()),
    ("new URL('models/gone.glb', 'https://cdn.example/')", set()),
    ("if (f.endsWith('.glb') || f === 'gone.png') input.accept = '.glb,.gltf'; const e = ['.png', '*.jpg']", set()),
    ("a.download = 'shots/screenshot.png'; saveAs(blob, 'scene.glb'); new File([b], 'x.png')", set()),
    ("const name = 'scene.glb'; a.download = name; a.setAttribute('download', 'shot.png')", set()),
    ("a.download = `shot-${Date.now()}.png`; b.download = title + '.glb'", set()),
    ("console.log('models/gone.glb'); throw new Error(`No ${kind}.glb`); say('Drop a file such as a.glb')", set()),
    ("fetch('/api/scores.json'); fetch('/login'); type = 'image/png'; s = `${a}/${b}`", set()),
    ({"src/a.ts": "type P = 'models/gone.glb'; const M = { s: 'models/ship.glb' } as const; l.load(M.s!)"}, {SHIP}),
    ({"src/a.tsx": "const A = () => { useGLTF('/models/ship.glb'); return <img src='/sky/px.png' /> }"}, {SHIP, PX}),
    ({"src/a.js": "export const DIR = 'models/'", "src/b.ts": "import { DIR as D } from './a'; l.load(D + 'ship.glb')"}, {SHIP}),
    ({"index.html": "<img src=sky/px.png><!-- <img src='gone.png'> --><a download='x.png' href='#'></a><script src='bundle.js'></script><script>l.load('hit.ogg')</script>"}, {PX, HIT}),
    ({"src/a.css": "/* url(gone.png) */ a { background: url('/sky/px.png'), url(data:image/png;base64,AA) }"}, {PX}),
    ({"src/A.vue": "<template><img :src=\"`/sky/${s}.png`\"></template><script lang='ts'>let a: string = '/hit.ogg'</script>"}, {PX, NX, HIT}),
    ({"src/a.js": "fetch('level.json')", "public/level.json": '{"boss": "models/big/boss.glb", "by": "art.png"}'}, {"level.json", BOSS}),
    ({"vite.config.js": "export default { base: '/game/', x: 'gone/a.png' }", "src/a.js": "l.load('/game/hit.ogg')"}, {HIT}),
    ({"dist/a.js": "l.load('gone.glb'); l.load('hit.ogg')", "node_modules/a/a.js": "l.load('gone.glb')"}, set()),
    ({"vendor/a.js": "l.load('gone.glb'); l.load('hit.ogg')", "lib.min.js": "l.load('gone.glb')"}, {HIT}),
    ({"public/app.js": "function a(){return l.load('gone.glb')};" * 50}, set()),
    ({"src/a.test.js": "l.load('gone.glb')", "tool.js": "const fs = require('fs'); read('art/gone.png')"}, set()),
    ({"tools/bake.mjs": "import fs from 'node:fs'\nimport 'three'\nloader.load('raw/gone.fbx')"}, set()),
    ({"main.js": "const fs = require('fs'); loader.load('hit.ogg')"}, {HIT}),
    ({"package.json": '{"dependencies": {"@kit/ui": "1", "map": "1"}}', "a.js": "import '@kit/ui/a.png'; import 'map/b.png'; import '@big/boss.glb'"}, {BOSS}),
    ({"src/a.css": "a { background: URL( /sky/px.png ) } b { background: image-set('/sky/nx.png' 1x) }"}, {PX, NX}),
    ({"src/A.svelte": "{#if a < 3}<M of={'/hit.ogg'} />{/if}<!-- 'gone.glb' -->"}, {HIT}),
    ("for (let i = 0; i < 9; i++) { if (i === 4) loader.load(`models/s${i}.glb`) }; f(`models/${x}`)", MODELS),
    ("for (const k of ['ship', 'none']) { const u = `models/${k}.glb`; if (k === 'none') continue; l.load(u) }", MODELS),
    ("const CDN = 'https://cdn.example/m/'; setUp(CDN); spawn('far.glb')", set()),
    ("frame('run_01.png'); loader.load(urls.get('key.png'))", set()),
    ({"src/a.js": "fetch('m.json')", "public/m.json": '[{"file": "hit.ogg", "from": "a.ogg"}, {"from": "b.ogg"}]'}, {"m.json", HIT}),
    ("const title = f(file.name || 'model.glb'), credits = [{ file: 'hit.ogg', original: 'Thud.wav' }]", {HIT}),
    ("const one = 'sky/px.png'; l.load(one); l.load(one.replace('px.png', 'nx.png'))", {PX, NX}),
    ("function put(k) { if (!HAS.has(k)) return; l.load(`models/${k}.glb`) }; put('none')", MODELS),
    ("for (const e of [{ id: 'ship', mesh: true }, { id: 'blob' }]) if (e.mesh) l.load(`models/${e.id}.glb`)", MODELS),
    ({"package.json": '{"dependencies": {"three": "1"}}', "a.js": "new URL('three/libs/a.wasm', import.meta.url)"}, set()),
    ({"src/test/fixtures.js": "l.load('gone.glb')", "tools/a.js": "new NodeIO().read('raw/gone.glb')"}, set()),
    ("init({ loadPath: '/models/{{kind}}.glb' }); tiles('sky/{side}.png')", {*MODELS, PX, NX}),
    ("const svg = `<svg>${'<g></g>'}" + "<g></g>" * 400 + '<image href="/sky/px.png?v=1"/><a href="gone.png">`', {PX}),
    ('el.innerHTML = "<a-sky material=\\"sky/nx.png\\">"', {NX}),
    ({"app.min.js": 'e=r+"/big/boss.glb",l.setPath("sky/").load(n+".png")'}, {BOSS, PX, NX}),
    ({"app.min.js": 'a.src=o+"/big/"+i+".glb",b=o+"/",c="text/"+t'}, {BOSS}),
    ({"index.html": '<a-entity sound="on: click; src: hit.ogg" material="src: #a; map: sky/px.png" b="src: https://a.example/b.png">'}, {HIT, PX}),
    ("let u = 'ship.glb'; u = 'models/' + u; loader.load(u)", MODELS),
]  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize(("code", "used"), GOOD)
def test_a_good_game_has_no_failure_and_uses_just_its_files(tmp_path, code, used):
    project = web_game(tmp_path, code)
    assert (faults(project), files_in_use(project)) == ([], used)


MISSING, CASE = "code-missing-file", "code-letter-case"
BROKEN = [
    ("\nloader.load('models/Ship.glb')", CASE),
    ("\nloader.load('Models/ship.glb')", CASE),
    ("\nloader.load(`Models/${kind}.glb`)", CASE),
    ("\nloader.load(base + 'Ship.glb')", CASE),
    ("\nconst all = ['Ship.glb']", CASE),
    ("\nloader.load('models/gone.glb')", MISSING),
    ("\nloader.load('ship.glb')", MISSING),
    ("\nassets.loadModel('ship.glb')", MISSING),
    ("\nloader.load('models/my ship.glb')", MISSING),
    ("\nloader.load(`trees/${kind}.glb`)", MISSING),
    ("\nloader.load(`${base}models/gone.glb`)", MISSING),
    ("\nconst all = { a: 'trees/gone.glb' }", MISSING),
    ("const all = ['hit.ogg',\n'miss.ogg']", MISSING),
    ("\nconst URL = 'gone.glb'\nloader.load(URL)", MISSING),
    ("const DIR = 'models/'\nloader.load(DIR + 'gone.glb')", MISSING),
    ("const l = new GLTFLoader().setPath('models/')\nl.load('models/ship.glb')", MISSING),
    ("a.setPath('models/'); const l = new GLTFLoader()\nl.load('ship.glb')", MISSING),
    ("new CubeTextureLoader().setPath('sky/').load(['px.png',\n'py.png'])", MISSING),
    ("for (const k of ['ship',\n'gone']) loader.load(`models/${k}.glb`)", MISSING),
    ("function spawn(k) { loader.load(`models/${k}.glb`) }\nspawn('gone')", MISSING),
    ("const at = k => `models/${k}.glb`\nloader.load(at('gone'))", MISSING),
    ("function loadModel(p) { return loader.loadAsync(p) }\nloadModel('ship.glb')", MISSING),
    ("function play(p) { sounds[p].start() }\nloadSound('miss.ogg')", MISSING),
    ("const u = 'https://cdn.example/' + id\nconst all = ['models/gone.glb']", MISSING),
    ("\nimport url from './ship.glb?url'", MISSING),
    ("\nnew URL('models/ship.glb', import.meta.url)", MISSING),
    ("\nfetch('levels/one.json')", MISSING),
    ("\nimage.src = 'gone.png'", MISSING),
    ("\nnew Howl({ src: ['miss.ogg'] })", MISSING),
    ("function f( {\nloader.load('models/gone.glb')", MISSING),
    ({"index.html": "<p>\n<img src='gone.png'>"}, MISSING),
    ({"index.html": "<script type=module>\nl.load('models/Ship.glb')</script>"}, CASE),
    ({"index.html": "<p>\n<a-entity sound='src: miss.ogg; loop: true'>"}, MISSING),
    ("\nloader.load('models/${kind}.glb')", MISSING),
    ({"src/a.css": "\na { background: url(gone.png) }"}, MISSING),
    ({"public/level.json": '[\n"models/gone.glb"]', "src/a.js": "fetch('level.json')"}, MISSING),
    ({"src/a.js": "\nl.load('gone.glb')", "docs/index.html": "", "docs/gone.glb": "", "dist/gone.glb": ""}, MISSING),
    ({"src/lib/build/a.js": "// @ts-check\nl.load('gone.glb')"}, MISSING),
    ("\nconst config = { model: 'gone.glb' }", MISSING),
    ("\nplay('miss.ogg')", MISSING),
    ("skin('sky/px.png')\nskin('gone.png')", MISSING),
    ("\nloader.load(served('gone.png'))", MISSING),
    ("\nconst all = { outfit: 'models/old, torn.glb' }", MISSING),
    ("\nloader.load(location.origin + '/gone.glb')", MISSING),
    ("d.setDecoderPath('https://cdn.example/draco/'); fetch(`https://api.example/${id}`)\nspawn('gone.glb')", MISSING),
    ("class Foe { constructor(k) { loader.load(`models/${k}.glb`) } }; new Foe('ship')\nnew Foe('gone')", MISSING),
    ("['ship',\n'gone'].map(k => loader.load(`models/${k}.glb`, () => k.startsWith('s')))", MISSING),
    ({"src/a.js": "const N = 2\nfor (let i = 1; i <= N; i++) l.load(`f${i}.png`)", "public/f1.png": ""}, MISSING),
    ("\nimport a from '@/gone.glb'", MISSING),
    ({"src/a.js": "\nimport a from '@models/Ship.glb'", "package.json": '{"name": "a"}'}, CASE),
    ({"src/index.html": "\n<img src=\"<%= require('./gone.png') %>\">"}, MISSING),
    ({"src/a.astro": "\n<script>loader.load('/gone.glb')</script>"}, MISSING),
    ({"public/m.json": '{"hit": "hit.ogg",\n"miss": "miss.ogg"}', "src/a.js": "fetch('m.json')"}, MISSING),
    ("\nloader.load('models/ship.gbl')", MISSING),
    ("function get(k) { if (cache.has(k)) return; l.load(`models/${k}.glb`) }\nget('gone')", MISSING),
    ({"src/a.tsx": "const M = ({ of }: P) => useGLTF(`/models/${of}.glb`), a = <M of='ship' />\nconst b = <M of='gone' />"}, MISSING),
    ("[{ d: 'models', f: 'ship' },\n{ d: 'sky', f: 'gone' }].forEach(e => loader.load(`${e.d}/${e.f}.glb`))", MISSING),
    ("const get = (d, f) => loader.load(`${d}/${f}.glb`); get('models', 'ship')\nget('sky', 'gone')", MISSING),
    ({"src/a.js": "for (const k of ['a',\n'b']) l.load(`${k}/${k}.glb`)", "public/a/a.glb": ""}, MISSING),
]  # fmt: skip


@pytest.mark.parametrize(("code", "fault"), BROKEN)
def test_a_broken_game_fails_once_at_its_second_line(tmp_path, code, fault):
    file = "src/main.js" if isinstance(code, str) else next(iter(code))
    assert faults(web_game(tmp_path, code)) == [(f"{file}:2", fault)]


@pytest.mark.parametrize("is_there", [True, False])
def test_a_decoders_folder_ships_whole_and_a_missing_one_is_advice(tmp_path, is_there):
    files = {"draco/draco_decoder.js", "draco/draco_decoder.wasm"} if is_there else set()
    project = web_game(tmp_path, "draco.setDecoderPath('/draco/')", files=(SHIP, *files))
    assert (faults(project), files_in_use(project)) == ([], files)
    assert faults(project, fails=False) == ([] if is_there else [("src/main.js:1", "code-unsure")])


def test_of_several_namesakes_the_one_in_the_same_folders_is_offered(tmp_path):
    project = web_game(tmp_path, "l.load('old/b/x.png')", files=("a/x.png", "b/x.png", "c/x.png"))
    assert [each.asset for each in game_code(project).findings()] == ["b/x.png"]


def test_ship_warns_of_a_script_that_it_could_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_SOURCE_BYTES", 30)
    code = {"a.js": "fetch('a.txt')", "big.js": "fetch('b.txt')" + " " * 30}
    plan = plan_ship(web_game(tmp_path, code, files=("a.txt", "b.txt")))
    assert (list(plan.left_out), warning_line(plan).partition(":")[0]) == (["b.txt"], "big.js")


def test_a_page_that_spells_the_root_must_spell_it_everywhere(tmp_path):
    code = (
        "loader.load('assets/models/ship.glb')\nloader.load('models/rock.glb')\nassets.loadAudio('hit.ogg')"
    )
    project = web_game(tmp_path, {"index.html": "", "main.js": code}, "assets")
    assert faults(project) == [("main.js:2", MISSING)]


@pytest.mark.parametrize(
    ("root", "config", "fails", "advice"),
    [
        ("static", "webpack.config.js", [], []),
        ("static", "vite.config.js", [("src/a.js:1", MISSING)], []),
        ("public", "vite.config.js", [], [("src/a.js:1", "code-unsure")]),
    ],
)
def test_vite_serves_its_public_folder_without_its_name(tmp_path, root, config, fails, advice):
    page = "index.html" if root == "public" else "src/index.html"
    project = web_game(tmp_path, {page: "", config: "", "src/a.js": f"new Audio('{root}/hit.ogg')"}, root)
    assert (faults(project), faults(project, fails=False)) == (fails, advice)


def test_base_url_is_where_the_root_is_served(tmp_path):
    project = web_game(tmp_path, "loader.load('/media/v2/hit.ogg')", keys='base_url = "/media/v2/"')
    assert (faults(project), files_in_use(project)) == ([], {HIT})


def test_what_may_be_another_server_or_is_only_an_icon_is_advice(tmp_path):
    code = {
        "index.html": "<link rel=icon href=/icon.png>",
        "src/a.js": "loader.load(host + '/trees/oak.glb')",
    }
    project = web_game(tmp_path, code)
    assert faults(project) == []
    assert faults(project, fails=False) == [("index.html:1", "code-unsure"), ("src/a.js:1", "code-unsure")]


def test_side_files_are_in_use_with_their_model(tmp_path):
    def gltf(picture):
        return json.dumps({"asset": {"version": "2.0"}, "images": [{"uri": picture}]})

    files = {
        "src/a.js": "l.load('a.gltf'); l.load('c.obj'); l.load('c.mtl')",
        "public/a.gltf": gltf("sky/px.png"),
        "public/b.gltf": gltf("sky/nx.png"),
        "public/c.obj": "mtllib c.mtl\n",
        "public/c.mtl": "newmtl m\nmap_Kd old wood.png\n",
        "public/old wood.png": "",
    }
    assert files_in_use(web_game(tmp_path, files)) == {"a.gltf", PX, "c.obj", "c.mtl", "old wood.png"}


@pytest.mark.parametrize(
    "line", ["mtllib a.mtl b.mtl", 'mtllib\t"a.mtl" "b.mtl" # two', "mtllib a.mtl\r\nmtllib b.mtl"]
)
def test_every_library_of_an_obj_file_is_in_use(tmp_path, line):
    files = {
        "src/a.js": "l.load('c.obj')",
        "public/c.obj": f"{line}\n",
        "public/a.mtl": "",
        "public/b.mtl": "",
    }
    assert files_in_use(web_game(tmp_path, files)) == {"c.obj", "a.mtl", "b.mtl"}


def test_each_source_file_that_loads_assets_is_a_pack(tmp_path):
    files = {
        "src/paths.js": "export const SHIP = 'models/ship.glb'; export const get = p => loader.load(p)",
        "src/cave/index.js": "import { SHIP, get } from '../paths.js'\nget('models/rock.glb')\nloader.load(SHIP)",
        "src/sea/index.js": "loader.load(`sky/${side}.png`)",
        "src/menu.js": "show('cave')\n// 'cave'\nload(packs.cave)\ncaves()",
    }
    project = web_game(tmp_path, files)
    packs = {pack.name: set(pack.assets) for pack in packs_in_code(project).packs}
    assert packs == {"cave-index": {ROCK, SHIP}, "sea-index": {PX, NX}}
    assert [each.place for each in lines_naming_pack(project, "cave")] == ["src/menu.js:1", "src/menu.js:3"]


def test_decoders_count_where_they_are_registered(tmp_path):
    code = "import { KTX2Loader } from 'x'\nl.setDRACOLoader(d).setMeshoptDecoder(m)\n// l.setKTX2Loader(k)"
    assert read_web_code(write_files(tmp_path, {"a.js": code})).decoders == {"draco", "meshopt"}


@pytest.mark.parametrize(
    ("call", "advice"), [("", [("src/main.js:2", "code-no-decoder")]), (".setDRACOLoader(d)", [])]
)
def test_a_listed_decoder_is_held_against_the_code(tmp_path, call, advice):
    project = web_game(tmp_path, f"\nconst l = new GLTFLoader(){call}", keys='decoders = ["draco"]')
    assert faults(project, fails=False) == advice


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text("abXY_-é木1", min_size=1, max_size=8), st.data())
def test_a_path_is_read_however_it_is_cut_and_spelt(tmp_path_factory, stem, data):
    path = f"models/{stem}.glb"
    cuts = [0, *sorted(data.draw(st.sets(st.integers(1, len(path) - 1), max_size=4))), len(path)]
    constants, terms = [], []
    for number, (start, end) in enumerate(pairwise(cuts)):
        piece = path[start:end]
        spelt = data.draw(st.sampled_from((f"'{piece}'", json.dumps(piece), f"`{piece}`", f"('{piece}')")))
        terms.append(data.draw(st.sampled_from((spelt, f"C{number}", f"`${{C{number}}}`"))))
        constants += [f"const C{number} = {spelt};\n"] * (terms[-1] != spelt)
    file = data.draw(st.sampled_from(("a.js", "a.ts", "a.tsx", "a.html")))
    code = f"{''.join(constants)}loader.load({' + '.join(terms)})"
    files = {file: f"<script>{code}</script>" if file.endswith("html") else code}
    project = web_game(tmp_path_factory.mktemp("game"), files, files=(path, "models/other.glb"))
    assert (faults(project), files_in_use(project)) == ([], {path})


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_a_fault_is_told_at_its_line_however_the_file_is_saved(tmp_path_factory, data):
    calls = ("l.load('{}')", 'useGLTF("/{}?v=1")', "put({{ url: `./{}` }})", "x.src = '{}#a'")
    remarks = ("", "// l.load('gone.glb')", "/* 'models/gone.glb' */", "const é = '木'")
    lines = [data.draw(st.sampled_from(calls)).format(each) + ";" for each in FILES]
    lines = data.draw(st.permutations([*lines, *data.draw(st.lists(st.sampled_from(remarks), unique=True))]))
    broken = data.draw(st.sampled_from(FILES))
    in_its_place, fault = data.draw(
        st.sampled_from((([], MISSING), ([broken[:-1] + broken[-1].upper()], CASE)))
    )
    text = data.draw(st.sampled_from(("\n", "\r\n"))).join(lines)
    code = {"src/a.js": text.encode(data.draw(st.sampled_from(("utf-8", "utf-8-sig", "utf-16"))))}
    files = [*in_its_place, *(each for each in FILES if each != broken)]
    line = next(number for number, each in enumerate(lines, 1) if broken in each)
    assert faults(web_game(tmp_path_factory.mktemp("game"), code, files=files)) == [
        (f"src/a.js:{line}", fault)
    ]
