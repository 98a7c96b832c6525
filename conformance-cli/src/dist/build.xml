<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes the packages for this system from the command line's jar. Maven's profile "dist" runs it. -->
<project name="dist" default="packages">
  <property name="dist" location="${project.build.directory}/dist"/>
  <property name="work" location="${project.build.directory}/dist-work"/>
  <property name="image" location="${work}/image"/>
  <property name="module" value="dev.mcpconformance.cli"/>

  <!-- Systems and processors have the names that npm gives them. -->
  <condition property="system" value="linux"><os name="Linux"/></condition>
  <condition property="system" value="darwin"><os family="mac"/></condition>
  <condition property="system" value="win32"><os family="windows"/></condition>
  <condition property="cpu" value="x64"><matches string="${os.arch}" pattern="^(amd64|x86_64)$"/></condition>
  <condition property="cpu" value="arm64"><os arch="aarch64"/></condition>
  <condition property="windows"><os family="windows"/></condition>
  <property name="platform" value="${system}-${cpu}"/>

  <presetdef name="run">
    <exec failonerror="true" dir="${work}"/>
  </presetdef>

  <!-- Links are stored as the files that they name, since npm drops links, and the runtime's notices have many. -->
  <macrodef name="pack">
    <attribute name="from"/>
    <attribute name="top"/>
    <attribute name="to"/>
    <sequential>
      <tar destfile="${dist}/@{to}" compression="gzip" longfile="posix">
        <tarfileset dir="@{from}" prefix="@{top}" filemode="755"><patternset refid="programs"/></tarfileset>
        <tarfileset dir="@{from}" prefix="@{top}"><patternset><invert refid="programs"/></patternset></tarfileset>
      </tar>
    </sequential>
  </macrodef>
  <patternset id="programs" includes="bin/* runtime/bin/* runtime/lib/jspawnhelper runtime/lib/jexec"/>

  <target name="prepare">
    <fail message="There are no packages for ${os.name} on ${os.arch}.">
      <condition><not><and><isset property="system"/><isset property="cpu"/></and></not></condition>
    </fail>
    <delete dir="${dist}"/>
    <delete dir="${work}"/>
    <mkdir dir="${dist}"/>
    <mkdir dir="${work}"/>
  </target>

  <target name="runtime" depends="prepare">
    <!-- The jar is not a multi-release one, so it never loads these classes, and a module may not hold them. -->
    <zip destfile="${work}/kit.jar" compress="false">
      <zipfileset src="${project.build.directory}/mcp-conformance.jar" excludes="META-INF/versions/"/>
    </zip>
    <run executable="${java.home}/bin/javac">
      <arg line="--patch-module ${module}=kit.jar -d descriptor"/>
      <arg file="module-info.java"/>
    </run>
    <run executable="${java.home}/bin/jar">
      <arg line="--update --file kit.jar --main-class dev.mcpconformance.internal.cli.Main -C descriptor module-info.class"/>
    </run>
    <!-- No class names the other two modules: they hold the elliptic curves of TLS and tokens, and the rarer charsets. -->
    <run executable="${java.home}/bin/jlink">
      <arg line="--module-path kit.jar --add-modules ${module},jdk.crypto.ec,jdk.charsets"/>
      <arg line="--no-header-files --no-man-pages --output image/runtime"/>
    </run>
  </target>

  <!-- The archive becomes the runtime's own, so the server that `demo` starts has it too. -->
  <target name="archive" depends="runtime">
    <run executable="${image}/runtime/bin/java">
      <arg line="-XX:DumpLoadedClassList=classes.txt -XX:TieredStopAtLevel=1"/>
      <arg line="--module ${module}/dev.mcpconformance.internal.cli.Rehearsal ."/>
    </run>
    <run executable="${image}/runtime/bin/java" output="${work}/archive.log">
      <arg line="-Xshare:dump -XX:SharedClassListFile=classes.txt -XX:+UseSerialGC -Xmx256m --module ${module}"/>
    </run>
  </target>

  <target name="unix-launcher" unless="windows">
    <copy file="bin/mcp-conformance" todir="${image}/bin"/>
    <copy todir="${image}/launcher"><fileset dir="../launcher"/></copy>
    <property name="manifest" value="npm/unix.json"/>
  </target>

  <target name="windows-launcher" if="windows">
    <copy file="bin/mcp-conformance.cmd" todir="${image}/bin"><filterchain><fixcrlf eol="crlf"/></filterchain></copy>
    <copy todir="${image}/launcher"><fileset dir="../launcher" includes="*.args"/></copy>
    <property name="manifest" value="npm/windows.json"/>
  </target>

  <!-- Its launcher needs a POSIX shell, so on Windows the platform's package brings the command itself. -->
  <target name="npm-command" unless="windows">
    <!-- `npm ci` refuses a project with an optional dependency that it cannot find, so others are named only on request. -->
    <property name="npm.platforms" value="${platform}"/>
    <loadresource property="optional.dependencies">
      <propertyresource name="npm.platforms"/>
      <filterchain>
        <replaceregex pattern="[^,]+" replace='"@mcp-conformance/\0": "${project.version}"' flags="g"/>
      </filterchain>
    </loadresource>
    <copy file="npm/mcp-conformance" todir="${work}/cli/bin"/>
    <copy file="npm/cli.json" tofile="${work}/cli/package.json"><filterchain><expandproperties/></filterchain></copy>
    <pack from="${work}/cli" top="package" to="mcp-conformance-cli-${project.version}.tgz"/>
  </target>

  <target name="packages" depends="archive, unix-launcher, windows-launcher, npm-command">
    <property name="top" value="mcp-conformance-${project.version}-${platform}"/>
    <pack from="${image}" top="${top}" to="${top}.tar.gz"/>
    <copy file="${manifest}" tofile="${image}/package.json"><filterchain><expandproperties/></filterchain></copy>
    <pack from="${image}" top="package" to="mcp-conformance-${platform}-${project.version}.tgz"/>
  </target>
</project>
