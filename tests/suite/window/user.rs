//! A game in a window, and someone who uses it.

use std::{
    env,
    process::Command,
    sync::{Mutex, PoisonError, mpsc},
    thread,
    time::Duration,
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    winit::WinitPlugin,
};
use bevy_gridflow::prelude::*;

const TITLE: &str = "gridflow window test";
const LEVEL: &str = "S.......T\n.#######.\n.........";
const FILE: &str = "test.level.ron";
/// A spot on the panel with no widget on it, in a window of the default size.
pub const BARE_PANEL: Vec2 = Vec2::new(1130.0, 480.0);

/// Opens a window on a level, with one camera that is marked `EditorCamera`, and runs `script`.
///
/// winit allows one event loop to a process, so the calling test is run again in a process of its own.
pub fn play(editor: GridflowEditorPlugin, setup: fn(&mut App), script: fn(&User)) {
    const IS_CHILD: &str = "GRIDFLOW_WINDOW_TEST";
    static DISPLAY: Mutex<()> = Mutex::new(());
    if env::var_os(IS_CHILD).is_some() {
        return play_here(editor, setup, script);
    }
    let _only_window = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--ignored", "--exact", thread::current().name().unwrap()]).env(IS_CHILD, "1");
    let output = child.output().unwrap();
    let [report, log] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && report.contains(" 1 passed"), "{report}\n{log}");
}

fn play_here(editor: GridflowEditorPlugin, setup: fn(&mut App), script: fn(&User)) {
    let folder = tempfile::tempdir().unwrap();
    Level::parse(LEVEL).unwrap().save(folder.path().join(FILE)).unwrap();
    let (user, questions) = mpsc::channel();
    let (user, questions) = (User(user), Mutex::new(questions));

    let window =
        Window { title: TITLE.into(), position: WindowPosition::At(IVec2::ZERO), ..default() };
    let plugins = DefaultPlugins
        .set(AssetPlugin { file_path: folder.path().to_string_lossy().into(), ..default() })
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(bevy::render::RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(WinitPlugin { run_on_any_thread: true });
    let mut app = App::new();
    app.add_plugins((plugins, GridflowPlugin::default(), editor))
        .insert_resource(Turns::manual())
        .add_systems(Startup, |assets: Res<AssetServer>, mut commands: Commands| {
            commands.spawn((Camera2d, Msaa::Off, EditorCamera));
            commands.insert_resource(LevelSource::new(assets.load(FILE)));
        })
        .add_systems(Last, move |world: &mut World| match questions.lock().unwrap().try_recv() {
            Ok(question) => question(world),
            Err(mpsc::TryRecvError::Empty) => {}
            Err(mpsc::TryRecvError::Disconnected) => _ = world.write_message(AppExit::Success),
        });
    setup(&mut app);
    let user = thread::spawn(move || {
        assert!((0..600).any(|_| user.ask(|world| world.contains_resource::<Board>())));
        user.wait_frames(10);
        user.xdotool(&format!("search --sync --name {} windowfocus", TITLE.replace(' ', ".")));
        user.point_at(Vec2::ONE);
        script(&user);
    });
    app.run();
    user.join().unwrap();
}

/// The camera that is marked `EditorCamera`.
pub fn camera(world: &mut World) -> EntityWorldMut<'_> {
    let camera = world.query_filtered::<Entity, With<EditorCamera>>().single(world).unwrap();
    world.entity_mut(camera)
}

type Question = Box<dyn FnOnce(&mut World) + Send>;

/// Works the mouse and the keys from another thread, and looks into the app between frames.
pub struct User(mpsc::Sender<Question>);

impl User {
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut World) -> T + Send + 'static,
    ) -> T {
        let (reply, answer) = mpsc::channel();
        self.0.send(Box::new(move |world| reply.send(question(world)).unwrap())).unwrap();
        answer.recv_timeout(Duration::from_secs(120)).expect("the app runs frames")
    }

    pub fn wait_frames(&self, count: u32) {
        (0..count).for_each(|_| self.ask(|_| ()));
    }

    pub fn xdotool(&self, arguments: &str) {
        assert!(Command::new("xdotool").args(arguments.split(' ')).status().unwrap().success());
        self.wait_frames(5);
    }

    pub fn chord(&self, key: char) {
        self.xdotool("keydown ctrl");
        self.xdotool(&format!("key {key}"));
        self.xdotool("keyup ctrl");
    }

    pub fn position(&self, tile: IVec2) -> Vec2 {
        self.ask(move |world| {
            let place = world.resource::<BoardLayout>().tile_to_world(tile);
            let mut cameras =
                world.query_filtered::<(&Camera, &GlobalTransform), With<EditorCamera>>();
            let (camera, transform) = cameras.single(world).unwrap();
            camera.world_to_viewport(transform, place).unwrap()
        })
    }

    pub fn drag(&self, from: Vec2, to: Vec2) {
        for (position, change) in [(from, "mousedown"), (to, "mouseup")] {
            self.point_at(position);
            self.xdotool(&format!("{change} 1"));
        }
    }

    pub fn level(&self) -> Level {
        self.ask(|world| {
            world.resource::<ActiveLevel>().to_level(world.resource(), world.resource())
        })
    }

    pub fn rows(&self) -> String {
        self.level().board().to_string().trim().replace('\n', " ")
    }

    /// Changes the game, and waits until that is on the screen.
    pub fn change(&self, change: impl FnOnce(&mut World) + Send + 'static) {
        self.ask(change);
        self.wait_frames(8);
    }

    pub fn point_at(&self, position: Vec2) {
        self.xdotool(&format!("mousemove {:.0} {:.0}", position.x, position.y));
    }

    pub fn click(&self, position: Vec2) {
        self.point_at(position);
        self.xdotool("click 1");
    }

    /// The window's colours at `positions`, in sRGB.
    pub fn colors<const N: usize>(&self, positions: [Vec2; N]) -> [[u8; 3]; N] {
        let (sender, captured) = mpsc::channel();
        self.ask(move |world| {
            let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.clone()).unwrap();
            world.spawn(Screenshot::primary_window()).observe(send);
        });
        let image = captured.recv_timeout(Duration::from_secs(120)).unwrap();
        positions.map(|at| {
            image.get_color_at(at.x as u32, at.y as u32).unwrap().to_srgba().to_u8_array_no_alpha()
        })
    }
}
